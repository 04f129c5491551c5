// The lists beside the text: documents, and then errors, entities or the matches of a search.
const CONTEXT_TOKENS = 6;
const MOST_NAMING_MENTIONS = 20;
const documentList = new PagedList(byId("documents"));
const findingList = new PagedList(byId("findings"));

const contains = (text, query) => text.toLowerCase().includes(query.trim().toLowerCase());
const openDocument = (number, options) => go({ ...NOTHING_CHOSEN, view: "documents", document: number, row: null }, options);

function drawDocumentList() {
  const { documentScores } = currentSystem();
  const gains = rivalSystem() && documentGains();
  const numbers = range(0, report.documents.length).filter((number) => contains(report.documents[number], place.name));
  const rank = { score: (number) => documentScores[number], loss: (number) => gains[number], gain: (number) => -gains[number] }[place.order];
  if (rank) numbers.sort((a, b) => rank(a) - rank(b));
  const render = (number) => {
    const score = ["loss", "gain"].includes(place.order) ? signed(gains[number], 1) : documentScores?.[number].toFixed(1);
    return element("button", { title: report.documents[number] }, span("clipped", report.documents[number]), span("hint", score ?? ""));
  };
  documentList.fill(numbers, render, openDocument);
}

function listedErrors() {
  const { errors } = currentSystem();
  const filters = ["type", "category", "cause"].filter((name) => place[name] !== null);
  const isShared = sharedErrors(currentSystem(), rivalSystem());
  return range(0, errors.type.length).filter(
    (error) =>
      (place.scope === "all" || errors.document[error] === place.document) &&
      filters.every((name) => errors[name][error] === place[name]) &&
      (place.made === "any" || isShared(error) === (place.made === "both")) &&
      hasWords(`${errors.anaphorText[error]}\n${errors.antecedentText[error]}`, place.words),
  );
}

function errorButton(error) {
  const { errors } = currentSystem();
  const [type, side] = [ERROR_TYPES[errors.type[error]], sidesOf(currentSystem())[errors.type[error]]];
  const facts = [report.categories[errors.category[error]][1], report.causes[errors.cause[error]]];
  const sentences = [errors.anaphor, errors.antecedent].map((ends) => sentenceOf(errors.document[error], ...spanOf(side, ends[error])));
  const where = `${place.scope === "all" ? `${report.documents[errors.document[error]]}, ` : ""}sentence ${[...new Set(sentences)].join(" → ")}`;
  const [anaphor, antecedent] = [errors.anaphorText, errors.antecedentText].map((texts) => element("bdi", {}, shortened(texts[error] || "∅")));
  const detail = span("hint clipped", element("b", {}, type), ` · ${facts.join(" · ")}`);
  return element("button", { className: `error ${type}` }, element("b", {}, anaphor), " → ", antecedent, detail, span("hint clipped", where));
}

// From the summary, to the first of all errors that pass the filters.
function listErrors(changes) {
  go({ type: null, category: null, cause: null, made: "any", words: "", ...changes, ...NOTHING_CHOSEN, view: "documents", list: "errors", scope: "all" });
  if (findingList.items.length) findingList.choose(findingList.items[0], { addToHistory: false });
}

const listedColumn = () => textView.columns[place.side];
const namesOf = (mentions, seam) => mentions.map((mention) => mentionText(listedColumn().side, place.document, mention, seam));

function listedEntities() {
  const isWanted = ([, mentions]) => !place.called || namesOf(mentions, SEAM).some((name) => hasWords(name, place.called));
  return [...listedColumn().entities].filter(isWanted).sort((a, b) => b[1].length - a[1].length);
}

function entityButton([entity, mentions]) {
  const spellings = namesOf(mentions.slice(0, MOST_NAMING_MENTIONS));
  const [name, ...others] = new Set([listedColumn().names.get(entity) ?? spellings[0], ...spellings].map(shortened));
  const swatch = element("i", { className: "swatch", style: { "--hue": hue(entity) } });
  const label = span("clipped", element("b", {}, name), span("hint", ...others.map((other) => ` · ${other}`)));
  return element("button", { title: "Click again, or press N or →, for the next mention" }, swatch, label, span("hint", mentions.length));
}

function chooseEntity([, mentions], options) {
  const [side, mention] = pairIn(place.mention);
  if (side === place.side && mentions.includes(mention)) stepThroughEntity(1);
  else go({ ...NOTHING_CHOSEN, mention: `${place.side}-${mentions[0]}`, row: null }, options);
}

function matchButton({ document: number, start, end }) {
  const [first, stop] = report.documentTokens.slice(number, number + 2);
  const words = (from, to) => wordsOf(report, Math.max(first + from, first), Math.min(first + to, stop));
  const context = [words(start - CONTEXT_TOKENS, start), element("b", {}, words(start, end)), words(end, end + CONTEXT_TOKENS)];
  const where = span("hint clipped", `${report.documents[number]}, sentence ${sentenceOf(number, start, end)}`);
  return element("button", { className: "hit" }, element("bdi", {}, ...context), where);
}

// `basis` holds all that the items depend on: the list is drawn again when it changes.
const FINDINGS = {
  errors: {
    nouns: ["error"],
    basis: () => [place.system, place.against, place.scope === "all" || place.document, place.type, place.category, place.cause, place.made, place.words],
    items: listedErrors,
    render: errorButton,
    choose: (error, options) => go({ ...NOTHING_CHOSEN, error, row: null }, options),
    isCurrent: (error) => error === place.error,
  },
  entities: {
    nouns: ["entity", "entities"],
    basis: () => [place.system, place.document, place.side, place.called],
    items: listedEntities,
    render: entityButton,
    choose: chooseEntity,
    isCurrent: ([entity]) => textView.followed.values().next().value === entity,
  },
  search: {
    nouns: ["match", "matches"],
    basis: () => [place.find],
    items: () => range(0, report.documents.length).flatMap((number) => matchesIn(number, place.find)),
    render: matchButton,
    choose: ({ document, start, end }, options) => go({ ...NOTHING_CHOSEN, document, at: `${start}-${end}`, row: null }, options),
    isCurrent: ({ document, start, end }) => document === place.document && `${start}-${end}` === place.at,
  },
};
let drawnFindings = null;

function drawFindings() {
  // Only a narrow window has a tab for the documents. A wide one shows its usual list in that case.
  const name = place.list in FINDINGS ? place.list : DEFAULT_PLACE.list;
  const { nouns, basis, items, render, choose, isCurrent } = FINDINGS[name];
  byId("browser").classList.toggle("choosing", place.list === "documents");
  for (const tab of byId("lists").children) tab.setAttribute("aria-current", tab.value === place.list);
  for (const controls of document.querySelectorAll("[data-list]")) controls.hidden = controls.dataset.list !== name;
  const wanted = JSON.stringify([name, basis()]);
  if (wanted !== drawnFindings) findingList.fill(items(), render, choose);
  drawnFindings = wanted;
  byId("finding-count").textContent = counted(findingList.items.length, ...nouns);
  findingList.mark(isCurrent);
}
