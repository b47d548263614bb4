// Updates a part of the page to match new HTML, touching only what differs. An element stays
// the same one for as long as it can, so that focus, folds and a finger on it are not disturbed.

const sameKind = (old, fresh) => old.nodeName === fresh.nodeName && (old.id ?? "") === (fresh.id ?? "");

export function morphChildren(parent, source) {
  const unused = new Set(parent.childNodes);
  const byId = new Map([...parent.children].filter((child) => child.id).map((child) => [child.id, child]));
  const wanted = [...source.childNodes].map((fresh) => {
    const old = fresh.id ? byId.get(fresh.id) : first(unused, (node) => sameKind(node, fresh));
    if (!old || !sameKind(old, fresh) || !unused.delete(old)) return fresh;
    morph(old, fresh);
    return old;
  });
  // In a form, a button named "remove" takes the place of the node's own method.
  unused.forEach((node) => parent.removeChild(node));
  // Moving an element loses its focus, so those with an id stay, and the others go around them.
  let next = null;
  for (const node of wanted.reverse()) {
    const inOrder = node.parentNode === parent && (node.id ? precedes(node, next) : node.nextSibling === next);
    if (!inOrder) parent.insertBefore(node, next);
    next = node;
  }
}

function first(nodes, test) {
  for (const node of nodes) if (test(node)) return node;
}

const precedes = (node, next) => !next || node.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING;

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh)) return;
  const setByPlayer = (name) => name === "open" && old.matches("details");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !setByPlayer(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !setByPlayer(name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}
