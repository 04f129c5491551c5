// What every view shares. The corpus's text only ever reaches the page as text nodes and attribute values.
const report = JSON.parse(document.getElementById("data").textContent);
const PAGE_LENGTH = 300;

const byId = (id) => document.getElementById(id);
const range = (start, stop) => Array.from({ length: Math.max(stop - start, 0) }, (_, index) => start + index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const figure = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${figure(count)} ${count === 1 ? one : many}`;
const hue = (colour) => (colour * 137.508 + 250) % 360; // The golden angle keeps neighbours far apart.

function element(tag, { style = {}, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  node.append(...children);
  return node;
}

const span = (className, ...children) => element("span", { className }, ...children);

// Fills a list a page at a time, so that its length costs nothing until it is read.
function fillList(list, items, render) {
  const addPage = (start) => {
    list.append(...items.slice(start, start + PAGE_LENGTH).map(render));
    const left = items.length - start - PAGE_LENGTH;
    if (left <= 0) return;
    const more = element("button", { className: "more" }, `Show more (${figure(left)} left)`);
    more.onclick = () => {
      more.remove();
      addPage(start + PAGE_LENGTH);
    };
    list.append(more);
  };
  list.replaceChildren();
  addPage(0);
}

function markCurrent(list, value) {
  for (const button of list.children) button.setAttribute("aria-current", button.value === String(value));
}
