// The table of verdicts that the reports of `check` and `osek` begin with.

/**
 * @template {{kind: string, name: string, verdict: Verdict, target?: string, omitted?: boolean}} Item
 * @param {Item[]} checks The first is chosen at once.
 * @param {string} tally
 * @param {(check: Item) => string} remarkOf
 * @param {(check: Item) => {nodes: Child[], controls?: StepControls}} evidenceOf
 * @returns {HTMLElement[]} The table, and the evidence for the check that is chosen in it.
 */
function drawVerdicts(checks, tally, remarkOf, evidenceOf) {
  const evidence = html('section', {id: 'evidence'});
  const rows = html('tbody');
  let chosen = checks[0];
  /** @type {StepControls|undefined} */
  let steering;
  document.addEventListener('keydown', (event) => steering?.press(event));

  /** @param {Item} check */
  const choose = (check) => {
    const {nodes, controls} = evidenceOf(check);
    chosen = check;
    steering = controls;
    evidence.replaceChildren(html('h2', {}, `${check.kind} ${check.name} `, badge(check.verdict)), ...nodes);
    if (check.omitted) evidence.append(html('p', {}, 'Its evidence is left out, to keep this page small.'));
  };

  /** @type {(check: Item) => HTMLElement} */
  const drawRow = (check) => {
    const name = html('button', {type: 'button', class: 'link'}, check.name);
    const cells = [badge(check.verdict), check.kind, name, check.target ?? ''].map((cell) => html('td', {}, cell));
    const row = html('tr', {class: check === chosen ? 'now' : ''}, ...cells, html('td', {}, aside(remarkOf(check))));
    row.addEventListener('click', () => {
      for (const other of rows.children) other.classList.toggle('now', other === row);
      choose(check);
    });
    return row;
  };

  /** @type {(check: Item) => string} */
  const textOf = (check) => `${check.verdict} ${check.kind} ${check.name} ${check.target ?? ''}`;
  const pages = paged(rows, checks, 6, textOf, drawRow);
  const table = html('div', {class: 'scroll'}, html('table', {class: 'verdicts'}, rows));
  choose(chosen);
  return [html('section', {id: 'verdicts'}, html('h2', {}, 'Checks ', aside(tally)), pages.controls, table), evidence];
}
