// The summary: headline figures, the table of scores and three charts.
const MOST_DOCUMENT_BARS = 500;
const SYSTEM_TONES = ["#3b6fd4", "#d9822b", "#2f9e78", "#a35bc9", "#c94f6d", "#7d8796"];

function drawSummary(system, { listErrors, openDocument }) {
  const card = (label, value, detail, className = "") =>
    element("div", { className: `card ${className}` }, span("hint", label), element("b", {}, value), span("hint", detail));
  const errors = (type) => sum(Object.values(system.summary[`${type}_errors`]));
  const links = (type) => sum(report.categories.map(([category]) => linkCount(system, type, category)));
  const { conll, mentions } = system.summary.scores;
  byId("cards").replaceChildren(
    card("CoNLL F1", conll.toFixed(2), `${counted(report.documents.length, "document")}, ${counted(report.tokens.length, "token")}`),
    card("Mention F1", mentions.f1.toFixed(2), `recall ${mentions.recall.toFixed(1)}, precision ${mentions.precision.toFixed(1)}`),
    card("Recall errors", figure(errors("recall")), `of ${counted(links("recall"), "link")} in the key`, "recall"),
    card("Precision errors", figure(errors("precision")), `of ${counted(links("precision"), "link")} in the response`, "precision"),
  );
  byId("rules").textContent = report.rules;
  byId("scores").replaceChildren(scoreTable());
  for (const type of ["recall", "precision"]) drawErrorBars(byId(`${type}-chart`), type, listErrors);

  const worstFirst = range(0, report.documents.length).sort((a, b) => system.documentScores[a] - system.documentScores[b]);
  const step = Math.ceil(worstFirst.length / MOST_DOCUMENT_BARS);
  const bars = worstFirst.filter((_, rank) => rank % step === 0).map((number) => {
    const score = system.documentScores[number];
    const title = `${report.documents[number]}: ${score.toFixed(1)}`;
    const bar = element("i", { style: { height: `${score}%` } });
    return element("button", { title, ariaLabel: title, tabIndex: -1, onclick: () => openDocument(number) }, bar);
  });
  byId("document-chart").replaceChildren(...bars);
}

function linkCount({ summary }, type, category) {
  return type === "recall" ? report.keyLinks[category] : summary.precision_errors[category] + summary.correct_links[category];
}

function scoreTable() {
  const row = (...cells) => element("tr", {}, ...cells);
  const heading = (text, properties = {}) => element("th", properties, text);
  const head = [
    row(heading(""), heading("CoNLL"), ...report.metrics.map(([, label]) => heading(label, { colSpan: 3 }))),
    row(heading(""), heading("F1"), ...report.metrics.flatMap(() => ["R", "P", "F1"].map((text) => heading(text)))),
  ];
  const body = report.systems.map(({ name, summary: { scores } }) => {
    const figures = report.metrics.flatMap(([metric]) => [scores[metric].recall, scores[metric].precision, scores[metric].f1]);
    const cells = [scores.conll, ...figures].map((value, index) => element("td", {}, value.toFixed(index ? 1 : 2)));
    return row(heading(name, { className: "clipped", title: name }), ...cells);
  });
  return element("table", {}, element("thead", {}, ...head), element("tbody", {}, ...body));
}

function drawErrorBars(chart, type, listErrors) {
  const { systems, categories } = report;
  const tone = (number) => (systems.length > 1 ? { "--tone": SYSTEM_TONES[number % SYSTEM_TONES.length] } : {});
  const longest = Math.max(1, ...systems.flatMap((system) => categories.map(([category]) => linkCount(system, type, category))));
  const groups = categories.map(([category, label], categoryNumber) => {
    const bars = systems.map((system, number) => {
      const [errors, links] = [system.summary[`${type}_errors`][category], linkCount(system, type, category)];
      const share = element("i", { style: { width: `${(100 * errors) / (links || 1)}%` } });
      const track = element("span", { className: "track", style: { width: `${(100 * links) / longest}%` } }, share);
      const count = span("", element("b", {}, figure(errors)), span("hint", ` / ${figure(links)}`));
      const title = `${system.name}, ${label}: ${errors} of ${links}`;
      const onclick = () => listErrors(number, type, categoryNumber);
      return element("button", { className: type, style: tone(number), title, onclick }, track, count);
    });
    return element("div", { className: "group" }, span("", label), element("div", {}, ...bars));
  });
  const swatch = (number) => element("i", { className: "swatch", style: tone(number) });
  const key = systems.map((system, number) => span("hint clipped", swatch(number), system.name));
  chart.replaceChildren(...groups, systems.length > 1 ? element("div", { className: "key" }, ...key) : "");
}
