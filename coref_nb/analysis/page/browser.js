// Moving between views, documents and errors. The address's fragment holds the place, so Back and links work.
const { hasKey } = report;
const ERROR_TYPES = ["recall", "precision"]; // in the order of the columns whose links they are
const MOST_LABEL_CHARACTERS = 70;
let place = {};
let textView = null;

const currentSystem = () => report.systems[place.system];
const sidesOf = (system) => (hasKey ? [system.key, system.response] : [system.response]);
const shortened = (text) => (text.length > MOST_LABEL_CHARACTERS ? `${text.slice(0, MOST_LABEL_CHARACTERS)}…` : text);

function placeInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name, count, fallback) => (/^\d+$/.test(fields.get(name)) && fields.get(name) < count ? Number(fields.get(name)) : fallback);
  const system = number("system", report.systems.length, 0);
  const errors = report.systems[system].errors;
  const error = number("error", errors?.type.length ?? 0, null);
  const documentNumber = error === null ? number("document", report.documents.length, 0) : errors.document[error];
  return { view: hasKey && fields.get("view") !== "documents" ? "summary" : "documents", system, document: documentNumber, error };
}

function go(changes, { addToHistory = true } = {}) {
  const fields = Object.entries({ ...place, error: null, ...changes }).filter(([, value]) => value !== null);
  location[addToHistory ? "assign" : "replace"](`#${new URLSearchParams(fields)}`);
  show();
}

function show() {
  const before = place;
  place = placeInAddress();
  const changed = (...names) => names.some((name) => place[name] !== before[name]);
  if (!changed("view", "system", "document", "error")) return;
  byId("summary").hidden = place.view !== "summary";
  byId("browser").hidden = place.view !== "documents";
  for (const view of ["summary", "documents"]) byId(`show-${view}`).setAttribute("aria-current", place.view === view);
  byId("system").value = place.system;
  if (place.view === "summary") {
    drawSummary(currentSystem(), { listErrors, openDocument: (number) => go({ view: "documents", document: number }) });
    return;
  }
  if (!report.documents.length) {
    byId("document-name").textContent = "There are no documents";
    return;
  }
  if (changed("view", "system")) drawDocumentList();
  if (changed("view", "system", "document")) drawDocument();
  if (!hasKey) drawEntityList();
  else if (changed("view", "system") || (changed("document") && byId("error-scope").value === "document")) drawErrorList();
  showError();
}

function drawDocumentList() {
  const { documentScores } = currentSystem();
  const wanted = byId("document-search").value.trim().toLowerCase();
  const numbers = range(0, report.documents.length).filter((number) => report.documents[number].toLowerCase().includes(wanted));
  if (byId("document-order").value === "score") numbers.sort((a, b) => documentScores[a] - documentScores[b]);
  fillList(byId("documents"), numbers, (number) => {
    const properties = { value: number, title: report.documents[number], onclick: () => go({ document: number }) };
    return element("button", properties, span("clipped", report.documents[number]), span("hint", documentScores?.[number].toFixed(1) ?? ""));
  });
  markCurrent(byId("documents"), place.document);
}

function drawDocument() {
  const system = currentSystem();
  textView?.observer.disconnect();
  textView = new TextView(byId("text"), place.document, sidesOf(system));
  const facts = textView.columns.map(({ mentions, entities }) => `${counted(mentions.length, "mention")}, ${counted(entities.size, "entity", "entities")}`);
  byId("document-name").textContent = report.documents[place.document];
  const differs = system.response.ownWords[place.document] ? " · the response has other tokens than the key" : "";
  byId("document-facts").textContent = hasKey ? `CoNLL F1 ${system.documentScores[place.document].toFixed(1)}${differs}` : facts[0];
  const names = ["Key", system.name].map((name, side) => element("div", { className: "clipped" }, name, span("hint", ` · ${facts[side]}`)));
  byId("column-names").replaceChildren(...(hasKey ? [span(""), ...names] : []));
  markCurrent(byId("documents"), place.document);
  byId("documents").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function drawEntityList() {
  const [column] = textView.columns;
  const largestFirst = [...column.entities].sort((a, b) => b[1].length - a[1].length);
  byId("finding-count").textContent = counted(largestFirst.length, "entity", "entities");
  fillList(byId("findings"), largestFirst, ([entity, mentions]) => {
    let visits = 0;
    const onclick = () => {
      follow(entity);
      textView.reveal(column.side.start[mentions[visits++ % mentions.length]]);
    };
    const names = [...new Set(mentions.slice(0, 20).map((mention) => shortened(column.mentionText(mention))))];
    const swatch = element("i", { className: "swatch", style: { "--hue": hue(entity) } });
    const label = span("clipped", element("b", {}, names[0]), span("hint", ...names.slice(1).map((name) => ` · ${name}`)));
    return element("button", { value: entity, title: "Click again for the next mention", onclick }, swatch, label, span("hint", mentions.length));
  });
}

function follow(entity) {
  textView.highlight(entity === null ? [] : [entity]);
  if (!hasKey) markCurrent(byId("findings"), entity);
}

function drawErrorList() {
  const { errors } = currentSystem();
  const everywhere = byId("error-scope").value === "all";
  const wanted = byId("error-search").value.trim().toLowerCase();
  const filters = ["type", "category", "cause"].map((name) => [errors[name], byId(`error-${name}`).value]).filter(([, value]) => value !== "");
  const numbers = range(0, errors.type.length).filter(
    (error) =>
      (everywhere || errors.document[error] === place.document) &&
      filters.every(([column, value]) => column[error] === Number(value)) &&
      (!wanted || `${errors.anaphorText[error]}\n${errors.antecedentText[error]}`.toLowerCase().includes(wanted)),
  );
  byId("finding-count").textContent = counted(numbers.length, "error");
  fillList(byId("findings"), numbers, (error) => {
    const type = ERROR_TYPES[errors.type[error]];
    const facts = [report.categories[errors.category[error]][1], report.causes[errors.cause[error]]];
    if (everywhere) facts.push(report.documents[errors.document[error]]);
    const [anaphor, antecedent] = [errors.anaphorText, errors.antecedentText].map((texts) => element("bdi", {}, shortened(texts[error] || "∅")));
    const detail = span("hint clipped", element("b", {}, type), ` · ${facts.join(" · ")}`);
    const onclick = () => (error === place.error ? showError() : go({ error, document: errors.document[error] }));
    return element("button", { className: `error ${type}`, value: error, onclick }, element("b", {}, anaphor), " → ", antecedent, detail);
  });
  byId("findings").scrollTop = 0;
  markCurrent(byId("findings"), place.error);
}

function showError() {
  markCurrent(byId("findings"), place.error);
  if (place.error === null) {
    follow(null);
    return;
  }
  const { errors } = currentSystem();
  const [side, anaphor, antecedent] = [errors.type, errors.anaphor, errors.antecedent].map((column) => column[place.error]);
  byId("text").className = ERROR_TYPES[side];
  textView.highlight([], side, [anaphor, antecedent]);
  const { start } = textView.columns[side].side;
  textView.reveal(start[anaphor], start[antecedent]);
}

function listErrors(system, type, category) {
  const choices = { type: ERROR_TYPES.indexOf(type), category, cause: "", scope: "all", search: "" };
  for (const [name, value] of Object.entries(choices)) byId(`error-${name}`).value = value;
  go({ view: "documents", system });
  go({ error: byId("findings").querySelector("button")?.value ?? null }, { addToHistory: false });
}

function stepThroughList(event) {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (!next || event.target.tagName !== "BUTTON") return;
  event.preventDefault();
  next.focus();
  next.click();
}

function start() {
  const offer = (id, labels, all) => byId(id).append(...(all ? [new Option(all, "")] : []), ...labels.map((label, index) => new Option(label, index)));
  document.title = `${report.title} · coreference report`;
  byId("title").textContent = report.title;
  document.body.classList.toggle("no-key", !hasKey);
  byId("show-summary").parentNode.hidden = byId("document-order").hidden = !hasKey;
  byId("system-choice").hidden = report.systems.length < 2;
  offer("system", report.systems.map((system) => system.name));
  if (hasKey) {
    offer("error-type", ["Recall errors", "Precision errors"], "Both types");
    offer("error-category", report.categories.map(([, label]) => label), "All categories");
    offer("error-cause", report.causes, "All causes");
  }
  for (const view of ["summary", "documents"]) byId(`show-${view}`).onclick = () => go({ view });
  byId("system").onchange = (event) => go({ system: event.target.value });
  byId("document-search").oninput = byId("document-order").oninput = drawDocumentList;
  byId("error-filters").oninput = drawErrorList;
  byId("documents").onkeydown = byId("findings").onkeydown = stepThroughList;
  byId("text").onclick = (event) => {
    if (!textView || !getSelection().isCollapsed) return;
    const mention = event.target.closest(".mention");
    const isOnlyOneFollowed = mention?.classList.contains("followed") && textView.followed.size === 1;
    follow(mention && !isOnlyOneFollowed ? Number(mention.dataset.entity) : null);
  };
  addEventListener("keydown", (event) => event.key === "Escape" && textView && follow(null));
  addEventListener("hashchange", show);
  show();
}

start();
