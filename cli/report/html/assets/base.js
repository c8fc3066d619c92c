// What all views share. Text from a model only ever becomes a text node.

/** @type {PageData} */
const page = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @type {{[Name in keyof Sections]?: (section: Sections[Name]) => Child[]}} */
const views = {};

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {Attributes} attributes
 * @returns {HTMLButtonElement}
 */
function button(text, action, attributes = {}) {
  const element = html('button', {type: 'button', ...attributes}, text);
  element.addEventListener('click', action);
  return element;
}

/** @type {(number: number) => string} */
const grouped = (number) => number.toLocaleString('en', {maximumFractionDigits: 3});

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(verdict: Verdict) => HTMLElement} */
const badge = (verdict) => html('span', {class: `badge ${verdict}`}, verdict);

/** @type {(text: string) => HTMLElement} */
const aside = (text) => html('span', {class: 'faint'}, text);

/**
 * The top of a page: its verdict, and what else bears on all of it.
 * @param {Verdict} verdict
 * @param {string[]} notes
 * @returns {HTMLElement}
 */
function heading(verdict, notes) {
  const lines = notes.slice(0, 20).map((note) => html('p', {class: 'note'}, note));
  if (notes.length > lines.length) lines.push(html('p', {class: 'note'}, `and ${notes.length - lines.length} more`));
  return html('header', {}, html('h1', {}, badge(verdict), ' ', page.title), ...lines);
}

/**
 * Shows a page of items at a time in `list`, with a filter if there are more.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {number} size
 * @param {(item: Item) => string} textOf
 * @param {(item: Item) => Node} draw
 * @returns {{controls: HTMLElement, redraw: () => void}}
 */
function paged(list, items, size, textOf, draw) {
  const filter = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter'});
  const range = aside('');
  let matches = items;
  let first = 0;
  const redraw = () => {
    const last = Math.min(first + size, matches.length);
    list.replaceChildren(...matches.slice(first, last).map(draw));
    range.textContent = last === 0 ? 'none' : `${grouped(first + 1)}–${grouped(last)} of ${grouped(matches.length)}`;
    previous.disabled = first === 0;
    next.disabled = last === matches.length;
  };
  /** @param {number} to */
  const turn = (to) => {
    first = to;
    redraw();
  };
  const previous = button('‹', () => turn(first - size), {'aria-label': 'Previous page'});
  const next = button('›', () => turn(first + size), {'aria-label': 'Next page'});
  filter.addEventListener('input', () => {
    matches = items.filter((item) => textOf(item).toLowerCase().includes(filter.value.toLowerCase()));
    turn(0);
  });
  redraw();
  const controls = html('div', {class: 'controls'}, filter, previous, next, range);
  controls.hidden = items.length <= size;
  return {controls, redraw};
}

/** @returns {void} */
function showPage() {
  document.title = `${page.title} – Proviso`;
  for (const section of page.sections) {
    const view = /** @type {(section: Section) => Child[]} */ (views[section.view]);
    document.body.append(html('main', {}, ...view(section)));
  }
}
