// The summary: headline figures, how two systems differ, the table of scores and the charts.
const SYSTEM_TONES = ["#3b6fd4", "#d9822b", "#2f9e78", "#a35bc9", "#c94f6d", "#7d8796"];

function drawSummary() {
  const [system, rival] = [currentSystem(), rivalSystem()];
  const card = (label, measure, digits, detail, className = "") => {
    const value = measure(system.summary);
    const gap = rival ? span("difference clipped", `${signed(value - measure(rival.summary), digits)} against ${rival.name}`) : "";
    const shown = element("b", {}, digits ? value.toFixed(digits) : figure(value));
    return element("div", { className: `card ${className}` }, span("hint", label), shown, gap, span("hint", detail));
  };
  const errors = (type) => (summary) => sum(Object.values(summary[`${type}_errors`]));
  const links = (type) => counted(sum(report.categories.map(([category]) => linkCount(system, type, category))), "link");
  const { recall, precision } = system.summary.scores.mentions;
  byId("cards").replaceChildren(
    card("CoNLL F1", ({ scores }) => scores.conll, 2, `${counted(report.documents.length, "document")}, ${counted(report.tokens.length, "token")}`),
    card("Mention F1", ({ scores }) => scores.mentions.f1, 2, `recall ${recall.toFixed(1)}, precision ${precision.toFixed(1)}`),
    card("Recall errors", errors("recall"), 0, `of ${links("recall")} in the key`, "recall"),
    card("Precision errors", errors("precision"), 0, `of ${links("precision")} in the response`, "precision"),
  );
  const incomplete = report.systems.filter(({ lacking }) => lacking.length);
  byId("lacking").hidden = !incomplete.length;
  byId("lacking").replaceChildren(...incomplete.map(lackingNote));
  byId("rules").textContent = report.rules;
  byId("scores").replaceChildren(scoreTable());
  for (const type of ERROR_TYPES) drawErrorBars(byId(`${type}-chart`), type);
  drawDocumentChart(byId("document-chart"), system.documentScores, 0, 100, (score) => score.toFixed(1));
  byId("comparison").hidden = !rival;
  if (rival) drawComparison(system, rival);
}

function lackingNote({ name, lacking }) {
  const names = shortened(lacking.map((number) => report.documents[number]).join(", "));
  return element("p", {}, `${name} lacks ${figure(lacking.length)} of the key's ${counted(report.documents.length, "document")} (${names}). All mentions there count as missed.`);
}

function drawComparison(system, rival) {
  const gains = documentGains();
  const [better, worse] = [1, -1].map((sign) => gains.filter((gain) => gain * sign > 0).length);
  const test = report.differences[[place.system, place.against].sort((a, b) => a - b).join("-")];
  const interval = test && (place.system > place.against ? [test.low, test.high] : [-test.high, -test.low]).map((end) => signed(end, 2));
  const trust = test ? ` (95% interval ${interval.join(" to ")}, p ${test.p_value < 0.001 ? "< 0.001" : `= ${test.p_value.toFixed(3)}`})` : "";
  const gap = signed(system.summary.scores.conll - rival.summary.scores.conll, 2);
  byId("comparison-title").textContent = `${system.name} against ${rival.name}`;
  byId("comparison-facts").textContent = `CoNLL F1 ${gap}${trust}. Better in ${counted(better, "document")}, worse in ${figure(worse)}.`;

  const makers = [[`Only ${system.name}`, place.system, "alone"], ["Both", place.system, "both"], [`Only ${rival.name}`, place.against, "alone"]];
  const rows = makers.map(([label, number, made]) => {
    const maker = report.systems[number];
    const isShared = sharedErrors(maker, maker === system ? rival : system);
    const cells = ERROR_TYPES.map((name, type) => {
      const count = maker.errors.type.filter((its, error) => its === type && isShared(error) === (made === "both")).length;
      const onclick = () => listErrors({ ...switchedTo(number), type, made });
      return element("td", {}, element("button", { className: name, title: "List these errors", onclick }, figure(count)));
    });
    return element("tr", {}, element("th", { className: "clipped", title: label }, label), ...cells);
  });
  byId("makers").replaceChildren(...rows);
  const widest = Math.ceil(gains.reduce((most, gain) => Math.max(most, Math.abs(gain)), 1));
  drawDocumentChart(byId("gain-chart"), gains, -widest, widest, (gain) => signed(gain, 1));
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
  const figuresOf = ({ summary: { scores } }) => [scores.conll, ...report.metrics.flatMap(([metric]) => [scores[metric].recall, scores[metric].precision, scores[metric].f1])];
  const line = (name, figures, spell) =>
    row(heading(name, { className: "clipped", title: name }), ...figures.map((value, index) => element("td", {}, spell(value, index ? 1 : 2))));
  const body = report.systems.map((system) => line(system.name, figuresOf(system), (value, digits) => value.toFixed(digits)));
  const theirs = rivalSystem() && figuresOf(rivalSystem());
  const foot = theirs ? line("Difference", figuresOf(currentSystem()).map((value, index) => value - theirs[index]), signed) : "";
  return element("table", {}, element("thead", {}, ...head), element("tbody", {}, ...body), element("tfoot", {}, foot));
}

function drawErrorBars(chart, type) {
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
      const onclick = () => listErrors({ ...switchedTo(number), type: ERROR_TYPES.indexOf(type), category: categoryNumber });
      return element("button", { className: type, style: tone(number), title, onclick }, track, count);
    });
    return element("div", { className: "group" }, span("", label), element("div", {}, ...bars));
  });
  const swatch = (number) => element("i", { className: "swatch", style: tone(number) });
  const key = systems.map((system, number) => span("hint clipped", swatch(number), system.name));
  chart.replaceChildren(...groups, systems.length > 1 ? element("div", { className: "key" }, ...key) : "");
}
