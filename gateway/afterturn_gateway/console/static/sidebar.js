import { token } from "./api.js";
import { address } from "./navigation.js";
import { button } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { mayLeave } from "./ui/drafts.js";
import { icon } from "./ui/icons.js";

export const logo = () => h("img", { src: "/console/static/logo.svg", alt: "", width: 28, height: 28 });

/** The reload drops all that this visitor has read or typed. */
function signOut() {
  if (!mayLeave()) return;
  token.forget();
  location.reload();
}

export function sidebarContent(caller, name) {
  const area = (collection, label, picture) =>
    h("a", { href: address(collection), "aria-current": name.startsWith(collection) && "page" }, icon(picture), label);
  return [
    h("a", { class: "brand", href: address("") }, logo(), "Afterturn"),
    h(
      "nav",
      { "aria-label": "Main" },
      area("session-stores", "Sessions", "conversation"),
      area("memory-stores", "Memory", "layers"),
      area("memory-pipelines", "Pipelines", "funnel"),
      area("context", "Agent's view", "eye"),
      area("erase", "Erase an actor", "bin"),
      caller.admin && area("principals", "Principals", "person"),
    ),
    h("div", { class: "caller" }, h("span", { title: caller.name }, caller.name), button("Sign out", signOut, "quiet")),
  ];
}
