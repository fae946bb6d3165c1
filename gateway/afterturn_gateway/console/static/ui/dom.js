// The only way that elements are made. A string child becomes a text node, so no text is ever read as markup.

const isShown = (value) => value !== undefined && value !== null && value !== false;

/** An attribute that is a function listens to the event of that name. Arrays of children are flattened. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(isShown)) element.append(child);
  return element;
}
