// The parts that pages are laid out with.

import { here } from "../navigation.js";
import { link } from "./controls.js";
import { h } from "./dom.js";
import { oneTabStop } from "./keyboard.js";

export function page({ trail, title, status, about, actions }, ...content) {
  return h(
    "div",
    { class: "page" },
    trail && h("nav", { class: "trail", "aria-label": "Breadcrumbs" }, trail),
    h(
      "header",
      {},
      h(
        "div",
        {},
        h("div", { class: "title" }, h("h1", {}, title), status),
        about && h("p", { class: "muted" }, about),
      ),
      h("div", { class: "actions" }, actions),
    ),
    content,
  );
}

export const section = (title, ...content) => h("section", { class: "stack" }, h("h2", {}, title), content);

/** A narrow column beside a wide one. On a narrow window it comes first. */
export const beside = (aside, ...content) =>
  h("div", { class: "beside" }, h("aside", { class: "stack" }, aside), h("div", { class: "stack" }, content));

export const empty = (title, advice, action) =>
  h("div", { class: "empty" }, h("strong", {}, title), h("p", { class: "muted" }, advice), action);

/** `columns` maps each heading to the function that makes its cell from a row. */
export function table(rows, columns) {
  const headings = Object.keys(columns).map((heading) => h("th", { scope: "col" }, heading));
  const cells = (row) =>
    Object.entries(columns).map(([heading, cell]) => h("td", { "data-heading": heading }, cell(row)));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  const grid = h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body));
  return oneTabStop(h("div", { class: "card" }, grid));
}

/** Takes rows of a `text` that leads to `href`, with a line `about` it. */
export function linkedList(rows) {
  const row = ({ text, href, about }) =>
    h("li", {}, h("a", { class: "fact text", href, dir: "auto" }, text), h("small", { class: "title" }, about));
  return oneTabStop(h("ol", { class: "card facts" }, rows.map(row)));
}

/** Takes pairs of term and value, and leaves out those without a value. */
export function properties(pairs, style = "properties") {
  const given = pairs.filter(([, value]) => value);
  return h(
    "dl",
    { class: style },
    given.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))),
  );
}

/** Takes pairs of label and link, and the label of the current one. */
export function tabs(targets, current) {
  const tab = ([label, href]) => h("a", { href, "aria-current": label === current && "page" }, label);
  return h("nav", { class: "tabs", "aria-label": "Views" }, targets.map(tab));
}

/** The page of a list is part of the address, so it survives a reload and Back leads to the one before. */
export function pager(next) {
  const { name, query } = here();
  const to = (label, page) => link(label, name, { ...query, page });
  return h("div", { class: "pager" }, query.page && to("First page"), next && to("Next page", next));
}
