// The chosen mention: what the key and each system link it to, and how that is marked in the text.
function chosenEntity() {
  const [side, mention] = pairIn(place.mention);
  const column = textView.columns[side];
  return column?.entities.get(column.side.entity[mention]);
}

// Without a key, a mention whose link is not recorded is taken to follow the one before.
function antecedentOf(side, mention) {
  const recorded = side.antecedent?.[mention];
  return hasKey || recorded >= 0 ? recorded : (chosenEntity()[chosenEntity().indexOf(mention) - 1] ?? -1);
}

function stepThroughEntity(by) {
  const [[side, mention], mentions] = [pairIn(place.mention), chosenEntity()];
  if (!mentions) return;
  const next = mentions.at((mentions.indexOf(mention) + by) % mentions.length);
  go({ ...NOTHING_CHOSEN, mention: `${side}-${next}`, row: null }, { addToHistory: false });
}

function jumpButton(side, mention) {
  const ends = spanOf(side, mention);
  const words = element("bdi", { className: "clipped" }, shortened(mentionText(side, place.document, mention)));
  const onclick = () => go({ at: ends.join("-"), row: null });
  return element("button", { title: "Go to this mention", onclick }, words, span("hint", `sentence ${sentenceOf(place.document, ...ends)}`));
}

function linkCell(side, mention) {
  if (mention === undefined) return span("hint", "nothing: it has no such mention");
  const antecedent = antecedentOf(side, mention);
  if (antecedent < 0) return span("hint", "nothing: the mention starts an entity");
  const button = jumpButton(side, antecedent);
  if (side.confidence?.[mention] >= 0) button.append(element("small", { title: "Confidence of this link" }, `${side.confidence[mention]}%`));
  return button;
}

function drawLinks() {
  const [[side, mention], system] = [pairIn(place.mention), currentSystem()];
  byId("links").hidden = byId("inferred").hidden = mention === undefined;
  if (mention === undefined) return;
  const rows = [[place.error === null ? "Mention" : ["Recall error at", "Precision error at"][side], jumpButton(sidesOf(system)[side], mention)]];
  const inferredFor = [];
  const addLink = (label, whose, column, anaphor) => {
    rows.push([label, linkCell(column, anaphor)]);
    if (anaphor !== undefined && antecedentOf(column, anaphor) >= 0 && !column.recorded?.[anaphor]) inferredFor.push(whose);
  };
  if (hasKey) {
    addLink("The key links to", "the key", system.key, counterparts(side, mention, system)[0]);
    for (const its of [system, rivalSystem()].filter(Boolean)) addLink(`${its.name} links to`, its.name, its.response, counterparts(side, mention, its)[1]);
  } else addLink("Linked to", "this file", system.response, mention);
  byId("inferred").textContent = inferredFor.length ? `The link is inferred from clusters for ${new Intl.ListFormat("en").format(inferredFor)}.` : "";
  const hadFocus = [...byId("link-rows").children].indexOf(document.activeElement);
  byId("link-rows").replaceChildren(...rows.flatMap(([label, cell]) => [element("span", { className: "hint clipped", title: label }, label), cell]));
  byId("link-rows").children[hadFocus]?.focus();
  byId("mention-rank").textContent = `${figure(chosenEntity().indexOf(mention) + 1)} of ${figure(chosenEntity().length)}`;
}

// The chosen mention, and the other end of the chosen error's link.
function chosenEnds() {
  const [side, mention] = pairIn(place.mention);
  return [side, [mention, currentSystem().errors?.antecedent[place.error]].filter((end) => end !== undefined)];
}

function markText() {
  const [[side, ends], sides] = [chosenEnds(), sidesOf(currentSystem())];
  const marks = sides.map(() => ({ mentions: [], words: new Map() }));
  const markWords = (some, [start, end], className) => some.forEach(({ words }) => range(start, end).forEach((position) => words.set(position, className)));
  if (place.list === "search") for (const { start, end } of matchesIn(place.document, place.find)) markWords(marks, [start, end], "found");
  const entities = ends.map((mention) => sides[side].entity[mention]);
  for (const mention of ends) {
    marks[side].mentions.push(mention);
    if (place.error === null) continue;
    const twin = twinOf(sides[side], mention, sides[1 - side]);
    if (twin === undefined) for (const piece of piecesOf(sides[side], mention)) markWords([marks[1 - side]], piece, "absent");
    else {
      marks[1 - side].mentions.push(twin);
      entities.push(sides[1 - side].entity[twin]);
    }
  }
  if (place.at !== null) markWords(marks, pairIn(place.at), "visited");
  byId("text").parentNode.className = place.error === null ? "" : ERROR_TYPES[side];
  textView.highlight(entities, marks);
}

// What is to be in view, if anything: a selector, its position, and that of the other end of its link.
function chosenTarget() {
  const [side, ends] = chosenEnds();
  const position = ([start, end]) => Math.min(start, end - 1);
  if (place.at !== null) return [".visited", position(pairIn(place.at))];
  const positions = ends.map((mention) => position(spanOf(textView.columns[side].side, mention)));
  return ends.length ? [`[data-side="${side}"] [data-mention="${ends[0]}"]`, ...positions] : null;
}

const chosenVisibility = () => chosenTarget() && textView.visibility(...chosenTarget());

function revealChosen() {
  if (chosenTarget()) textView.reveal(...chosenTarget());
  else textView.scrollToRow(0);
}
