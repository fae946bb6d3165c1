// Compares and merges texts line by line, in linear time. Lines are facts, which are seldom moved.

const linesOf = (text) => (text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);

// Blank lines all look alike, so any other line is more worth waiting for.
const BLANK_DISTANCE = Number.MAX_SAFE_INTEGER;

/** Walks through lines, and knows how far ahead each one last comes. */
function reader(text) {
  const lines = linesOf(text);
  const lastPlaces = new Map(lines.map((line, place) => [line, place]));
  let place = 0;
  return {
    peek: () => lines[place],
    take: () => lines[place++],
    isDone: () => place === lines.length,
    distanceTo(line) {
      const distance = (lastPlaces.get(line) ?? -1) - place;
      if (distance < 0) return Infinity;
      return line.trim() ? distance : BLANK_DISTANCE;
    },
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
    } else if (before.isDone() || after.distanceTo(before.peek()) < before.distanceTo(after.peek())) {
      lines.push({ kind: "added", text: after.take() });
    } else {
      lines.push({ kind: "removed", text: before.take() });
    }
  }
  return lines;
}

/** The lines that a text has added before each line of `base` and after the last, and which of them it has removed. */
function edits(base, text) {
  const places = [{ added: [] }];
  for (const { kind, text: line } of diffLines(base, text)) {
    if (kind === "added") places.at(-1).added.push(line);
    else {
      places.at(-1).kept = kind === "kept" ? [line] : undefined;
      places.push({ added: [] });
    }
  }
  return places;
}

/** Makes both sides' changes to `base`. Where both rewrote a line, both new lines stay, theirs first. */
export function mergeLines(base, mine, theirs) {
  const theirEdits = edits(base, theirs);
  const lines = edits(base, mine).flatMap(({ added, kept }, place) => {
    const other = theirEdits[place];
    const known = new Set(other.added);
    return [...other.added, ...added.filter((line) => !known.has(line)), ...((kept && other.kept) ?? [])];
  });
  return lines.join("\n") + (mine.endsWith("\n") ? "\n" : "");
}
