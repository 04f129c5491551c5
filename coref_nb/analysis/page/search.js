// Searching the text of every document. The browser's own search sees only the rows that have been built.
const SEAM = "\u2063"; // stands between two tokens that no space parts, since a word may end there
const LETTER = "[\\p{L}\\p{N}\\p{M}]";

const searchedText = remembered((documentNumber) => {
  const [start, stop] = report.documentTokens.slice(documentNumber, documentNumber + 2);
  const words = range(start, stop).map((token) => wordsOf(report, token, token + 1, SEAM));
  let length = 0;
  return { text: words.join(""), ends: Uint32Array.from(words, (word) => (length += word.length)) };
});

// Whole words. Case is ignored, and so are the spaces that a tokeniser puts around punctuation and clitics.
const patternFor = remembered((query) => {
  const parts = query.match(new RegExp(`n['’]t\\b|(?:(?!n['’]t\\b)${LETTER})+|\\s+|.`, "giu"));
  const literal = (character) => character.replace(/[$()*+./?[\\\]^{|}]/, "\\$&").replace(/['’]/, "['’]");
  const gap = `[ ${SEAM}]`;
  const body = parts.map((part) => (part.trim() ? Array.from(part, literal).join(`${SEAM}?`) : gap)).join(`${gap}?`);
  const notInsideWord = `(?!(?<=${LETTER})${LETTER})`;
  return new RegExp(notInsideWord + body + notInsideWord, "giu");
});

const hasWords = (text, query) => !query.trim() || text.search(patternFor(query.trim())) >= 0;

// Each match as the tokens that it touches.
function matchesIn(documentNumber, query) {
  if (!query.trim()) return [];
  const { text, ends } = searchedText(documentNumber);
  const tokenAt = (offset) => lastAtMost(offset, 0, ends.length - 1, (token) => ends[token - 1] ?? 0);
  const spans = Array.from(text.matchAll(patternFor(query.trim())), ({ index, 0: words }) => [tokenAt(index), tokenAt(index + words.length - 1) + 1]);
  return spans.filter(([start], index) => start !== spans[index - 1]?.[0]).map(([start, end]) => ({ document: documentNumber, start, end }));
}
