// The paths of a C function, each beside the source lines that it passes.

views.paths = ({summary, notes, rows, paths, dead}) => {
  const pageSize = 12;
  const mostRows = 400;
  const listing = html('tbody');
  const source = html('div', {class: 'listing'}, html('table', {}, listing));
  const list = html('tbody');
  let chosen = paths.find((path) => path.verdict === 'infeasible') ?? paths[0];
  if (paths.indexOf(chosen) >= pageSize) chosen = paths[0];

  /** @type {(row: number) => string} */
  const placeOf = (row) => row < 0 ? '' : `${rows[row][0]}:${rows[row][1]}`;

  /** @type {(path: CodePath) => string} */
  const wayOf = (path) => {
    const way = path.decisions.map(([, condition]) => condition).join(', ') || 'no decisions';
    if (path.isCutOff) return `${way}, … (cut off)`;
    return path.count > 1 ? `${way}, … (${counted(path.count, 'path')})` : way;
  };

  const drawSource = () => {
    const passed = new Set(chosen?.rows);
    const isNear = (/** @type {number} */ row) => [-2, -1, 0, 1, 2].some((step) => passed.has(row + step));
    const shown = [...rows.keys()].filter((row) => rows.length <= mostRows || isNear(row)).slice(0, mostRows);
    listing.replaceChildren(...shown.flatMap((row, index) => {
      const [file, line, text] = rows[row];
      const [fileBefore, lineBefore] = rows[shown[index - 1]] ?? [];
      const here = (/** @type {SourceMark[]} */ marks) => new Set(marks.filter(([at]) => at === row).map(([, c]) => c));
      const clashing = here(chosen?.clash ?? []);
      const chips = [...new Set([...here(chosen?.decisions ?? []), ...clashing])].map(
          (condition) => html('span', {class: clashing.has(condition) ? 'chip error' : 'chip now'}, condition));
      const code = html(
          'tr', passed.has(row) ? {class: 'passed'} : {}, html('td', {class: 'number'}, String(line)),
          html('td', {}, html('code', {}, text), ...chips));
      if (file === fileBefore && line === lineBefore + 1) return [code];
      return [html('tr', {}, html('td'), html('td', {class: 'faint'}, file === fileBefore ? '⋮' : file)), code];
    }));
    const focus = listing.querySelector('.error') ?? listing.querySelector('.passed');
    if (focus) source.scrollTop += focus.getBoundingClientRect().top - source.getBoundingClientRect().top - 200;
  };

  /** @type {Map<Element, CodePath>} */
  const drawn = new Map();
  /** @param {Element|null|undefined} row */
  const choose = (row) => {
    if (!row) return;
    chosen = drawn.get(row) ?? chosen;
    for (const other of list.children) other.classList.toggle('now', other === row);
    drawSource();
  };
  /** @type {(path: CodePath) => string} */
  const textOf = (path) => `${path.verdict} ${wayOf(path)} ${path.outcome}`;
  const {controls} = paged(list, paths, pageSize, textOf, (path) => {
    const verdict = html('span', {class: `badge ${path.verdict}`}, path.verdict);
    const row = html(
        'tr', path === chosen ? {class: 'now'} : {}, html('td', {}, verdict),
        html('td', {}, html('code', {}, wayOf(path)), html('div', {class: 'faint'}, path.outcome)));
    row.addEventListener('click', () => choose(row));
    drawn.set(row, path);
    return row;
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const now = list.querySelector('.now');
    if (!now) choose(list.firstElementChild);
    else choose(event.key === 'ArrowDown' ? now.nextElementSibling : now.previousElementSibling);
  });
  drawSource();

  const deadLines = dead.map(
      ({mark: [row, condition], isProved}) => html(
          'p', {class: 'dead'}, html('code', {}, condition),
          ` at ${placeOf(row)} ${isProved ? 'never holds' : 'holds on none of these paths'}`));
  return [
    html(
        'header', {}, html('h1', {}, page.title), html('p', {}, summary),
        ...notes.map((note) => html('p', {class: 'note'}, note))),
    ...dead.length === 0 ? [] : [html('section', {}, html('h2', {}, 'Dead branches'), ...deadLines)],
    html(
        'section', {class: 'routes'},
        html('div', {}, controls, html('table', {class: 'verdicts'}, list), aside('↑ ↓ choose a path')), source),
  ];
};
