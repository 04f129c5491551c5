// One document's text, with a column of nested mentions for each side. Rows are built as they scroll into view.
const ROWS_PER_BLOCK = 40;
const MOST_TOKENS_PER_ROW = 250;
const MOST_NESTING = 40;

// A token is twice its word's number, plus 1 if a space follows. `seam` follows the others.
function wordsOf(text, start, stop, seam = "") {
  return text.tokens.slice(start, stop).map((token) => text.words[token >> 1] + (token & 1 ? " " : seam)).join("");
}

const piecesOf = (side, mention) => side.pieces[mention] ?? [[side.start[mention], side.end[mention]]];

function mentionText(side, documentNumber, mention, seam) {
  const ownWords = side.ownWords[documentNumber];
  const origin = ownWords ? 0 : report.documentTokens[documentNumber];
  const words = ([start, end]) => wordsOf(ownWords ?? report, origin + start, origin + end, seam).trim() || "∅";
  return piecesOf(side, mention).map(words).join(" … ");
}

// Counted from 1, as the margin shows it. A zero stands after the word before it.
function sentenceOf(documentNumber, start, end) {
  const [first, stop] = report.documentSentences.slice(documentNumber, documentNumber + 2);
  const token = report.documentTokens[documentNumber] + Math.min(start, end - 1);
  return lastAtMost(token, first, stop - 1, (sentence) => report.sentenceTokens[sentence]) - first + 1;
}

// One side's view of one document. Positions count from the document's start.
class Column {
  constructor(side, documentNumber) {
    this.side = side;
    const ownWords = side.ownWords[documentNumber];
    const [start, stop] = report.documentTokens.slice(documentNumber, documentNumber + 2);
    this.text = ownWords ?? { words: report.words, tokens: report.tokens.slice(start, stop) };
    this.mentions = range(side.offsets[documentNumber], side.offsets[documentNumber + 1]);
    this.mentions.sort((a, b) => side.start[a] - side.start[b] || side.end[b] - side.end[a]);
    this.entities = new Map();
    this.names = new Map(this.mentions.filter((mention) => side.names[mention]).map((mention) => [side.entity[mention], side.names[mention]]));
    for (const mention of this.mentions) {
      if (!this.entities.has(side.entity[mention])) this.entities.set(side.entity[mention], []);
      this.entities.get(side.entity[mention]).push(mention);
    }
  }

  // Where each row's mentions fall. A mention that runs past a row goes on in the next.
  layOut(rowOf, rowCount) {
    this.rows = Array.from({ length: rowCount }, () => []);
    for (const mention of this.mentions) {
      for (const [start, end] of piecesOf(this.side, mention)) {
        const last = rowOf(Math.max(end - 1, 0));
        for (let row = start === end ? last : rowOf(start); row <= last; row++) this.rows[row].push({ start, end, mention });
      }
    }
  }

  mentionElement(mention) {
    const { entity, unmatched, confidence } = this.side;
    const size = this.entities.get(entity[mention]).length;
    const node = element("span", { className: "mention", style: { "--hue": hue(entity[mention]) } });
    node.title = `Entity ${entity[mention] + 1}, ${counted(size, "mention")}`;
    if (confidence?.[mention] >= 0) node.title += `; confidence of this link ${confidence[mention]}%`;
    node.classList.toggle("unmatched", Boolean(unmatched?.[mention]));
    node.classList.toggle("singleton", size === 1);
    Object.assign(node.dataset, { mention, entity: entity[mention] });
    return node;
  }

  // `markOf` gives the class of each word that is to be pointed out.
  cell(row, rowStart, rowStop, markOf) {
    const cell = element("div", { dir: "auto" });
    const stop = Math.min(rowStop, this.text.tokens.length);
    const zeros = this.rows[row].filter((piece) => piece.start === piece.end);
    const pieces = this.rows[row].filter((piece) => piece.start < piece.end);
    pieces.sort((a, b) => a.start - b.start || b.end - a.end);
    const open = [];
    const inside = () => open.at(-1)?.node ?? cell;
    const addZeros = (position) => {
      for (const { mention } of zeros.filter((zero) => zero.start === position)) {
        const node = this.mentionElement(mention);
        node.dataset.number = this.side.entity[mention] + 1;
        node.append("∅");
        inside().append(" ", node);
      }
    };
    if (rowStart === 0) addZeros(0);
    let next = 0;
    let resumed = []; // Mentions that cross another are cut where it closes, and opened again.
    for (let position = rowStart; position < stop; position++) {
      while (next < pieces.length && pieces[next].start <= position) resumed.push(pieces[next++]);
      for (const piece of resumed.sort((a, b) => b.end - a.end).slice(0, MOST_NESTING - open.length)) {
        const node = this.mentionElement(piece.mention);
        inside().append(node);
        open.push({ piece, node });
      }
      resumed = [];
      const token = this.text.tokens[position];
      const word = this.text.words[token >> 1];
      inside().append(markOf.has(position) ? element("mark", { className: markOf.get(position) }, word) : word);
      while (open.some(({ piece }) => piece.end === position + 1)) {
        const { piece, node } = open.pop();
        if (piece.end === position + 1) node.dataset.number = this.side.entity[piece.mention] + 1;
        else resumed.push(piece);
      }
      addZeros(position + 1);
      if (token & 1) inside().append(" ");
    }
    return cell;
  }
}

class TextView {
  constructor(container, documentNumber, sides, names) {
    Object.assign(this, { container, names });
    this.columns = sides.map((side) => new Column(side, documentNumber));
    this.rows = this.splitRows(documentNumber);
    for (const column of this.columns) column.layOut((position) => this.rowOf(position), this.rows.length);
    this.followed = new Set();
    this.marks = sides.map(() => ({ mentions: [], words: new Map() }));

    this.built = new Set();
    this.observer = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.build(Number(entry.target.dataset.block))),
      { root: container, rootMargin: "1200px" },
    );
    container.replaceChildren();
    this.blocks = range(0, Math.ceil(this.rows.length / ROWS_PER_BLOCK)).map((number) => {
      const block = element("div", { style: { height: `${ROWS_PER_BLOCK * 90}px` } });
      block.dataset.block = number;
      container.append(block);
      this.observer.observe(block);
      return block;
    });
    container.scrollTop = 0;
    this.build(0);
    this.paint();
  }

  splitRows(documentNumber) {
    const origin = report.documentTokens[documentNumber];
    const [first, stop] = report.documentSentences.slice(documentNumber, documentNumber + 2);
    const starts = range(first, stop).map((sentence) => report.sentenceTokens[sentence] - origin);
    const length = Math.max(...this.columns.map((column) => column.text.tokens.length));
    return (starts.length ? starts : [0]).flatMap((start, index) => {
      const end = starts[index + 1] ?? length;
      const speaker = report.speakers[first + index];
      const newSpeaker = index === 0 || speaker !== report.speakers[first + index - 1];
      return range(0, Math.max(Math.ceil((end - start) / MOST_TOKENS_PER_ROW), 1)).map((part) => ({
        start: start + part * MOST_TOKENS_PER_ROW,
        stop: Math.min(start + (part + 1) * MOST_TOKENS_PER_ROW, end),
        label: part ? "" : index + 1,
        speaker: newSpeaker && !part ? report.words[speaker] : "",
      }));
    });
  }

  rowOf(position) {
    return lastAtMost(position, 0, this.rows.length - 1, (row) => this.rows[row].start);
  }

  build(number) {
    const block = this.blocks[number];
    if (!block || this.built.has(number)) return;
    this.built.add(number);
    const rows = range(number * ROWS_PER_BLOCK, Math.min((number + 1) * ROWS_PER_BLOCK, this.rows.length));
    block.replaceChildren(...rows.map((row) => this.rowElement(row)));
    block.style.removeProperty("height");
    this.paint(block);
  }

  rowElement(row) {
    const { start, stop, label, speaker } = this.rows[row];
    const cells = this.columns.map((column, side) => column.cell(row, start, stop, this.marks[side].words));
    cells.forEach((cell, side) => {
      Object.assign(cell.dataset, { side, name: this.names[side] });
      if (speaker) cell.prepend(span("speaker", speaker));
    });
    return element("div", { className: "row" }, span("", label), ...cells);
  }

  paint(root = this.container) {
    this.container.classList.toggle("following", this.followed.size > 0);
    for (const node of root.querySelectorAll(".mention")) {
      const { mentions } = this.marks[node.closest("[data-side]").dataset.side];
      node.classList.toggle("followed", this.followed.has(Number(node.dataset.entity)));
      node.classList.toggle("marked", mentions.includes(Number(node.dataset.mention)));
    }
  }

  // Follows entities. For each side, outlines some mentions and gives classes to some words, by position.
  highlight(entities, marks) {
    const stale = new Set();
    marks.forEach(({ words }, side) => {
      const before = this.marks[side].words;
      for (const position of [...before.keys(), ...words.keys()]) {
        if (before.get(position) !== words.get(position)) stale.add(this.rowOf(position));
      }
    });
    [this.followed, this.marks] = [new Set(entities), marks];
    for (const row of stale) this.builtRow(row)?.replaceWith(this.rowElement(row));
    this.paint();
  }

  builtRow(row) {
    return this.blocks[Math.floor(row / ROWS_PER_BLOCK)].children[row % ROWS_PER_BLOCK];
  }

  // Builds a row's surroundings too, so that it stays where it is measured to be.
  boxOf(row) {
    const block = Math.floor(row / ROWS_PER_BLOCK);
    for (const near of [block - 1, block, block + 1]) this.build(near);
    return this.builtRow(row).getBoundingClientRect();
  }

  topRow() {
    const top = this.container.getBoundingClientRect().top + 1;
    const last = (nodes) => lastAtMost(top, 0, nodes.length - 1, (index) => nodes[index].getBoundingClientRect().top);
    const block = last(this.blocks);
    return block * ROWS_PER_BLOCK + last(this.blocks[block].children);
  }

  scrollToRow(row) {
    const { top } = this.boxOf(Math.min(row, this.rows.length - 1));
    this.container.scrollTop += top - this.container.getBoundingClientRect().top;
  }

  // How much of what `selector` picks at a position is in view: "none", "part" or "all".
  visibility(selector, position) {
    const row = this.builtRow(this.rowOf(position));
    if (!row) return "none";
    const [{ top, bottom }, view] = [row.querySelector(selector) ?? row, this.container].map((node) => node.getBoundingClientRect());
    if (bottom <= view.top || top >= view.bottom) return "none";
    return top < view.top || bottom > view.bottom ? "part" : "all";
  }

  // Brings a position into view, and an earlier one too if both fit. Of a tall row, `selector` picks what to show.
  reveal(selector, position, earlier = position) {
    const row = this.rowOf(position);
    let { top, bottom } = this.boxOf(row);
    const view = this.container.getBoundingClientRect();
    const earlierTop = this.builtRow(this.rowOf(earlier))?.getBoundingClientRect().top;
    if (earlierTop < top && bottom - earlierTop < view.height) top = earlierTop;
    if (bottom - top > view.height) ({ top, bottom } = (this.builtRow(row).querySelector(selector) ?? this.builtRow(row)).getBoundingClientRect());
    if (top < view.top || bottom > view.bottom) this.container.scrollTop += top - view.top - Math.max(view.height - (bottom - top), 0) / 2;
  }
}
