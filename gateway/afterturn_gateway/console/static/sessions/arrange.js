// Decides where each turn of a stretch is shown.

/**
 * A row for each item, with the `turns` to show there. A message shows where it first comes, and `cited` wherever it
 * is. A tool's results go into the `results` of their call, and then their own row `hadResults`.
 */
export function arrange(items, cited) {
  const seen = new Set();
  const calls = new Map();

  return items.map((item) => {
    const row = { item, turns: [], hadResults: false };
    const turns = item.turns ?? [];
    // LangGraph stores the whole list of messages again with every turn.
    const keys = turns.map((turn) => turn.message_id && JSON.stringify(turn));
    for (const turn of turns.filter((each, place) => !seen.has(keys[place]) || each === cited)) {
      const call = turn.role === "TOOL_RESULT" && calls.get(turn.call_id);
      if (call) {
        call.results.push(turn);
        row.hadResults = true;
      } else {
        row.turns.push({ ...turn, results: [], isCited: turn === cited });
        if (turn.role === "TOOL_CALL" && turn.call_id) calls.set(turn.call_id, row.turns.at(-1));
      }
    }
    for (const key of keys.filter(Boolean)) seen.add(key);
    return row;
  });
}
