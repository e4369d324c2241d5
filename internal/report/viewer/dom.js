// Making elements. Users' text only ever goes into textContent and attributes, so it cannot become markup.

const $ = (id) => document.getElementById(id);

// clamp keeps a value in a range. If the range is empty, it returns low.
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// make adds a child to an element, and returns it.
function make(parent, tag, attributes = {}, text = "") {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.textContent = text;
  return parent.appendChild(element);
}

// showText hides an element that has no text.
function showText(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// fileAndLine drops a position's folder and column.
const fileAndLine = (position) => position.replace(/^.*[\\/]/, "").replace(/(:\d+):\d+$/, "$1");

const fileOf = (position) => position.replace(/(:\d+){1,2}$/, "");

// keepTabStop makes a list one stop for the Tab key. The arrow keys move among its items.
function keepTabStop(list, selector) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const items = [...list.querySelectorAll(selector)].filter((item) => item.checkVisibility());
    const next = items[clamp(items.indexOf(document.activeElement) + step, 0, items.length - 1)];
    setTabStop(list, next);
    next.focus();
    event.preventDefault();
    event.stopPropagation();
  });
}

// setTabStop takes undefined for a list with no item.
function setTabStop(list, item) {
  list.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  item?.setAttribute("tabindex", 0);
}
