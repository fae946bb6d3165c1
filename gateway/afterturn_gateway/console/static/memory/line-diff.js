// Compares two texts line by line, in linear time. Lines are facts, which are added and removed but seldom moved.

const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** Walks through lines, and knows which are still to come. */
function reader(text) {
  const lines = linesOf(text);
  const lastPlaces = new Map(lines.map((line, place) => [line, place]));
  let place = 0;
  return {
    peek: () => lines[place],
    take: () => lines[place++],
    isDone: () => place === lines.length,
    willReach: (line) => lastPlaces.get(line) >= place,
  };
}

/** Every line of both texts in order, as `{ kind, text }`. The kind is "kept", "removed" or "added". */
export function diffLines(beforeText, afterText) {
  const [before, after] = [reader(beforeText), reader(afterText)];
  const lines = [];
  while (!before.isDone() || !after.isDone()) {
    if (before.peek() === after.peek()) {
      before.take();
      lines.push({ kind: "kept", text: after.take() });
    } else if (before.isDone() || (after.willReach(before.peek()) && !before.willReach(after.peek()))) {
      lines.push({ kind: "added", text: after.take() });
    } else {
      lines.push({ kind: "removed", text: before.take() });
    }
  }
  return lines;
}
