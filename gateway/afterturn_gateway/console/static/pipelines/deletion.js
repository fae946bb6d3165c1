// Deletes a pipeline. A run in progress would go on out of reach, so the dialog offers to cancel it first.

import { idOf, invoke, listAll, remove } from "../api.js";
import { address, go } from "../navigation.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { note, toast } from "../ui/feedback.js";
import { count } from "../ui/format.js";

export async function confirmDeletion({ name, display_name: label }) {
  const readRunning = () => listAll(`${name}/runs`, "pipeline_runs", { state: "RUNNING" });
  const canCancel = (run) => run.phase !== "REVERT";
  const cancelFirst = h("input", { type: "checkbox", checked: true });
  const warning = h("div", { class: "stack" });

  function warnOf(runs) {
    const subject = runs.length === 1 ? `Run ${idOf(runs[0].name)} is` : `${count(runs.length, "run")} are`;
    const danger = runs.some(canCancel)
      ? "Unless cancelled, a run goes on writing to memory, and can no longer be watched, stopped or undone as a whole."
      : "It is being undone, which cannot be cancelled, and you will not see how that ends.";
    const offer = runs.some(canCancel) && h("label", { class: "option" }, cancelFirst, "Cancel the run first");
    fill(warning, note(`${subject} in progress. ${danger}`), offer);
  }

  async function act() {
    const runs = await readRunning();
    // One may have started since the dialog opened.
    if (runs.length && !warning.hasChildNodes()) {
      warnOf(runs);
      return false;
    }
    for (const run of cancelFirst.checked ? runs.filter(canCancel) : [])
      await invoke(run.name, "cancel").catch(unlessEnded);
    await remove(name);
    go(address("memory-pipelines"), { replace: true });
    toast(`${label} was deleted.`);
    return true;
  }

  const running = await readRunning();
  if (running.length) warnOf(running);
  const about = h("p", {}, "Its runs and checkpoints will be deleted. The memory that it wrote stays.");
  openDialog(`Delete ${label}?`, [about, warning], "Delete", act, "danger");
}

function unlessEnded(error) {
  if (error.code !== "FAILED_PRECONDITION") throw error;
}
