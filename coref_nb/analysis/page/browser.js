// Showing the place, and turning clicks and keys into changes of it.
const SCROLL_REST_MILLISECONDS = 100;
const controls = document.querySelectorAll("[data-field]");
let textView = null;

function show(before) {
  const changed = (...names) => names.some((name) => place[name] !== before[name]);
  byId("summary").hidden = place.view !== "summary";
  byId("browser").hidden = place.view !== "documents";
  for (const view of ["summary", "documents"]) byId(`show-${view}`).setAttribute("aria-current", place.view === view);
  for (const name of ["system", "against"]) byId(name).value = place[name];
  for (const option of byId("against").options) option.disabled = option.index === place.system;
  for (const control of controls) {
    const value = String(place[control.dataset.field] ?? "");
    if (control.value !== value) control.value = value; // Needless setting would move the caret.
  }
  if (place.view === "summary") drawSummary();
  else if (!report.documents.length) byId("document-name").textContent = "There are no documents";
  else {
    if (changed("view", "system", "against", "name", "order")) drawDocumentList();
    documentList.mark((number) => number === place.document);
    if (changed("view", "system", "document")) drawText();
    drawDocumentHead();
    drawLinks();
    markText();
    drawFindings();
    if (place.row !== null && place.row !== textView.topRow()) textView.scrollToRow(place.row);
    if (place.row === null || (!place.away && ["none", "part"].includes(chosenVisibility()))) revealChosen();
  }
}

function drawText() {
  textView?.observer.disconnect();
  textView = new TextView(byId("text"), place.document, sidesOf(currentSystem()), ["Key", currentSystem().name]);
}

function drawDocumentHead() {
  const [system, rival] = [currentSystem(), rivalSystem()];
  const sizes = textView.columns.map(({ mentions, entities }) => `${counted(mentions.length, "mention")}, ${counted(entities.size, "entity", "entities")}`);
  const facts = [hasKey ? `CoNLL F1 ${system.documentScores[place.document].toFixed(1)}` : sizes[0]];
  if (rival) facts.push(`${signed(documentGains()[place.document], 1)} against ${rival.name}`);
  for (const its of [system, rival]) if (its?.lacking?.includes(place.document)) facts.push(`${its.name} lacks this document`);
  if (system.response.ownWords[place.document]) facts.push("the response has other tokens than the key");
  byId("document-name").textContent = report.documents[place.document];
  byId("document-facts").textContent = facts.join(" · ");
  const names = textView.names.map((name, side) => element("div", { className: "clipped" }, name, span("hint", ` · ${sizes[side]}`)));
  byId("column-names").replaceChildren(...(hasKey ? [span(""), ...names] : []));
}

function chooseClickedMention(event) {
  if (!textView || !getSelection().isCollapsed) return;
  const node = event.target.closest(".mention");
  const mention = node && `${node.closest("[data-side]").dataset.side}-${node.dataset.mention}`;
  go({ ...NOTHING_CHOSEN, mention: mention === place.mention && place.error === null ? null : mention });
}

function openSearch() {
  go({ list: "search" });
  byId("text-search").select();
}

function onKey(event) {
  if (place.view !== "documents" || !textView || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const [next, previous] = [1, -1].map((by) => () => stepThroughEntity(by));
  const actions = { n: next, p: previous, arrowright: next, arrowleft: previous, "/": openSearch, escape: () => go(NOTHING_CHOSEN) };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

function stepThroughMatches(event) {
  const { items, current, choose } = findingList;
  if (event.key !== "Enter" || !items.length) return;
  choose(items.at(event.shiftKey ? Math.max(current, 0) - 1 : (current + 1) % items.length), { addToHistory: current < 0 });
}

function start() {
  const offer = (id, labels, all) => byId(id).append(...(all ? [new Option(all, "")] : []), ...labels.map((label, index) => new Option(label, index)));
  document.title = `${report.title} · coreference report`;
  byId("title").textContent = report.title;
  document.body.classList.toggle("no-key", !hasKey);
  document.body.classList.toggle("no-rival", report.systems.length < 2);
  byId("show-summary").parentNode.hidden = !hasKey;
  byId("system-choice").hidden = report.systems.length < 2;
  for (const id of ["system", "against"]) offer(id, report.systems.map((system) => system.name));
  if (hasKey) {
    offer("error-type", ["Recall errors", "Precision errors"], "Both types");
    offer("error-category", report.categories.map(([, label]) => label), "All categories");
    offer("error-cause", report.causes, "All causes");
  }
  for (const view of ["summary", "documents"]) byId(`show-${view}`).onclick = () => go({ view });
  for (const tab of byId("lists").children) tab.onclick = () => (tab.value === "search" ? openSearch() : go({ list: tab.value }));
  for (const control of controls) {
    const { field } = control.dataset;
    // What is typed into one box is one step of the history.
    control.oninput = () => go({ [field]: control.value }, { addToHistory: control.matches("select") || !place[field] });
  }
  byId("system").onchange = (event) => go(switchedTo(Number(event.target.value)));
  byId("against").onchange = (event) => go({ against: event.target.value });
  byId("previous-mention").onclick = () => stepThroughEntity(-1);
  byId("next-mention").onclick = () => stepThroughEntity(1);
  byId("let-go").onclick = () => go(NOTHING_CHOSEN);
  byId("text-search").onkeydown = stepThroughMatches;
  byId("text").onclick = chooseClickedMention;
  let scrollTimer;
  byId("text").onscroll = () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(rememberScrolling, SCROLL_REST_MILLISECONDS);
  };
  history.scrollRestoration = "manual";
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  followAddress();
}

start();
