// Who can sign in, for admins to look at. The command line creates and deletes them.

import { get, idOf, list, rootOf } from "./api.js";
import { link } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { sentenceCase, time } from "./ui/format.js";
import { empty, page, pager, section, table } from "./ui/layout.js";

const kindOf = (principal) => sentenceCase(principal.principal_type) + (principal.admin ? ", admin" : "");

export async function principalsPage({ query }) {
  const { items, next } = await list("principals", "principals", { page_token: query.page });
  const about = [
    "People and programs that can call Afterturn. Manage them with ",
    h("code", {}, "afterturn principal"),
    ".",
  ];
  const principals = table(items, {
    Name: (principal) => link(principal.name, `principals/${principal.name}`),
    Kind: kindOf,
    Created: (principal) => time(principal.create_time),
  });
  return page({ title: "Principals", about }, principals, pager(next));
}

export async function principalPage({ name, query }) {
  const [principal, { items, next }] = await Promise.all([
    get(rootOf(name)),
    list(`${rootOf(name)}/tokens`, "tokens", { page_token: query.page }),
  ]);
  const tokens = items.length
    ? table(items, {
        Id: (token) => idOf(token.name),
        Created: (token) => time(token.create_time),
        Expires: (token) => (token.expire_time ? time(token.expire_time) : "Never"),
      })
    : empty("None issued", ["Issue one with ", h("code", {}, "afterturn token create"), "."]);
  const heading = { trail: [link("Principals", "principals")], title: principal.name, about: kindOf(principal) };
  return page(heading, section("Tokens", tokens, pager(next)));
}
