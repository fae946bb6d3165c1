// The server writes for programs. This puts its field names and advice in the console's words.

const REWORDINGS = [
  [/Create it, or check the id\.?/, "It may have been deleted."],
  [/^etag is stale.*/, "Someone has changed this since the page was loaded. Reload it, then try again."],
  [/Revert memory-stores\/[\w-]+\/changes\//g, "Undo change "],
  [/revert memory-stores\/[\w-]+\/changes\//g, "undo change "],
  [/^memory-pipelines\/[\w-]+\/runs\//, "Run "],
  [/Revert it to undo its changes/, "You can still undo it"],
  [/reached max_tokens_per_run/, "used up its budget of tokens"],
  [/See refused_items in the actors' results/, "Each refused item is listed under its actor"],
  [/with from_start/, "from the start"],
  [/`([^`]+)`/g, "“$1”"],
];

export const forPeople = (message) => REWORDINGS.reduce((text, rewording) => text.replace(...rewording), message);
