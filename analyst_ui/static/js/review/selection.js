// The words that are selected in the text, as the server counts them.

import { $, $$ } from "./desk.js";

/** The server counts code points, and the DOM counts UTF-16 units. */
const length = (text) => [...text].length;

function offset(paragraph, node, within) {
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(node, within);
  return Number(paragraph.dataset.start) + length(before.toString());
}

/** The part of the range that lies in a paragraph, without the spaces around it. */
function part(range, paragraph) {
  const inside = new Range();
  inside.selectNodeContents(paragraph);
  if (paragraph.contains(range.startContainer)) inside.setStart(range.startContainer, range.startOffset);
  if (paragraph.contains(range.endContainer)) inside.setEnd(range.endContainer, range.endOffset);
  const text = inside.toString();
  const start = offset(paragraph, inside.startContainer, inside.startOffset) + text.length - text.trimStart().length;
  return { start, end: start + length(text.trim()), words: text.trim() };
}

export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed || !$("#text")?.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const parts = $$("#text p")
    .filter((paragraph) => range.intersectsNode(paragraph))
    .map((paragraph) => part(range, paragraph))
    .filter(({ words }) => words);
  if (!parts.length) return null;
  return {
    span: `${parts[0].start}-${parts.at(-1).end}`,
    words: parts.map(({ words }) => words).join(" ").replace(/\s+/g, " "),
    box: range.getBoundingClientRect(),
  };
}
