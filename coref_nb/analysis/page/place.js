// The whole view is a few fields, kept in the address's fragment, so that reloading, Back and shared links work.
let place = {};
let shownAddress = null;

const currentSystem = () => report.systems[place.system];
const rivalSystem = () => report.systems[place.against];
const sidesOf = (system) => (hasKey ? [system.key, system.response] : [system.response]);

// Anyone may have typed the address: a field that makes no sense takes its default.
function placeIn(fields) {
  const number = (name, count, fallback = null) => (/^\d+$/.test(fields.get(name)) && fields.get(name) < count ? Number(fields.get(name)) : fallback);
  const choice = (name, ...values) => (values.includes(fields.get(name)) ? fields.get(name) : values[0]);
  const pair = (name) => /^(\d+)-(\d+)$/.exec(fields.get(name))?.slice(1).map(Number) ?? [];
  const system = number("system", report.systems.length, 0);
  const otherSystem = report.systems.length < 2 ? null : Number(system === 0);
  const against = number("against", report.systems.length, system);
  const ifRival = (...values) => (otherSystem === null ? [] : values);
  const { errors } = report.systems[system];
  const error = number("error", errors?.type.length ?? 0);
  const documentNumber = error === null ? number("document", report.documents.length, 0) : errors.document[error];
  const [side, mention] = error === null ? pair("mention") : [errors.type[error], errors.anaphor[error]];
  const offsets = sidesOf(report.systems[system])[side]?.offsets ?? [];
  const [start, end] = pair("at");
  return {
    view: hasKey ? choice("view", "summary", "documents") : "documents",
    system,
    against: against === system ? otherSystem : against,
    document: documentNumber,
    row: number("row", Infinity), // at the top of the text
    away: number("away", 2, 0), // 1 if the reader has scrolled away from what is chosen; else that is kept in view
    error,
    mention: offsets[documentNumber] <= mention && mention < offsets[documentNumber + 1] ? `${side}-${mention}` : null,
    at: start <= end && end <= report.documentTokens[documentNumber + 1] - report.documentTokens[documentNumber] ? `${start}-${end}` : null,
    list: choice("list", ...(hasKey ? ["errors"] : []), "entities", "search", "documents"),
    order: hasKey ? choice("order", "file", "score", ...ifRival("loss", "gain")) : "file",
    scope: choice("scope", "document", "all"),
    made: choice("made", "any", ...ifRival("alone", "both")),
    type: number("type", ERROR_TYPES.length),
    category: number("category", report.categories?.length),
    cause: number("cause", report.causes?.length),
    side: number("side", hasKey ? 2 : 1, 0),
    ...Object.fromEntries(["name", "words", "called", "find"].map((name) => [name, fields.get(name) ?? ""])),
  };
}

const DEFAULT_PLACE = placeIn(new URLSearchParams());
const NOTHING_CHOSEN = { error: null, mention: null, at: null, away: 0 };
const pairIn = (field) => field?.split("-").map(Number) ?? [];

// Only what differs from its default. The default rival depends on the system.
function fieldsOf(wanted) {
  const defaults = { ...placeIn(new URLSearchParams({ system: wanted.system })), system: DEFAULT_PLACE.system };
  return new URLSearchParams(Object.entries(wanted).filter(([name, value]) => value !== null && value !== defaults[name]));
}

function writeAddress(method) {
  const address = `#${fieldsOf(place)}`;
  if (address !== (location.hash || "#")) location[method](address);
  shownAddress = location.hash;
}

function noteScrolling() {
  place.row = textView.topRow();
  place.away = Number(chosenVisibility() === "none");
}

function rememberScrolling() {
  // A different address means that Back was pressed, and its view is about to be shown.
  if (place.view !== "documents" || !textView || location.hash !== shownAddress) return;
  noteScrolling();
  writeAddress("replace");
}

function go(changes, { addToHistory = true } = {}) {
  rememberScrolling();
  const before = place;
  place = placeIn(fieldsOf({ ...place, ...changes }));
  show(before);
  if (place.view === "documents" && textView) noteScrolling();
  writeAddress(addToHistory ? "assign" : "replace");
}

function followAddress() {
  if (location.hash === shownAddress) return;
  const before = place;
  shownAddress = location.hash;
  place = placeIn(new URLSearchParams(location.hash.slice(1)));
  show(before);
}
