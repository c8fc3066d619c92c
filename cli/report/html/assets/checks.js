// The report of `check`: verdicts, the evidence for the chosen one, and the components.

views.checks = ({verdict, notes, checks, components, gallery}) => {
  const urgency = ['violated', 'unknown', 'holds'];
  /** @type {(check: Check) => number} */
  const rank = (check) => 2 * urgency.indexOf(check.verdict) + (check.run || check.proof ? 0 : 1);
  const sorted = [...checks].sort((a, b) => rank(a) - rank(b));
  const evidence = html('section', {id: 'evidence'});
  let chosen = sorted[0];
  /** @type {Player|undefined} */
  let player;
  document.addEventListener('keydown', (event) => player?.press(event));

  /** @param {Check} check */
  const show = (check) => {
    const {place, run, proof} = check;
    chosen = check;
    player = run && new Player(run, components);
    evidence.replaceChildren(html('h2', {}, `${check.kind} ${check.name} `, badge(check.verdict)));
    if (place) evidence.append(html('pre', {}, aside(`${place.file}:${place.line}  `), place.text));
    const omitted = check.omitted ? '. Its evidence is left out, to keep this page small.' : '';
    const remark = check.verdict === 'unknown' || check.remark.includes(' ') ? '' : 'decided by the engine ';
    evidence.append(
        ...player?.draw() ?? (proof ? drawProof(proof, components) : [html('p', {}, remark, check.remark, omitted)]));
  };

  /** @type {(check: Check) => HTMLElement} */
  const drawVerdict = (check) => {
    const row = html(
        'tr', {class: check === chosen ? 'now' : ''}, html('td', {}, badge(check.verdict)), html('td', {}, check.kind),
        html('td', {}, html('button', {type: 'button', class: 'link'}, check.name)), html('td', {}, check.target ?? ''),
        html('td', {class: 'faint'}, check.run?.headline ?? check.remark));
    row.addEventListener('click', () => {
      for (const other of rows.children) other.classList.toggle('now', other === row);
      show(check);
    });
    return row;
  };

  /** @type {(component: Component) => HTMLElement} */
  const drawComponent = ({name, kind, automaton, target}) => {
    const about = aside(`${kind}${target ? ` of ${target}` : ''}, ${sizeOf(page.automata[automaton])}`);
    const caption = html('figcaption', {}, html('b', {}, name), ' ', about);
    return html('figure', {}, caption, ...drawWithAlphabet(page.automata[automaton]));
  };

  const rows = html('tbody');
  const verdicts = paged(
      rows, sorted, 6, (check) => `${check.verdict} ${check.kind} ${check.name} ${check.target ?? ''}`, drawVerdict);
  const tally = urgency.map((name) => ({name, count: checks.filter((check) => check.verdict === name).length}))
                    .filter(({count}) => count > 0)
                    .map(({name, count}) => `${grouped(count)} ${name === 'holds' && count > 1 ? 'hold' : name}`);
  const cards = html('div', {class: 'cards'});
  const shown = gallery.map((index) => components[index]);
  const processes = paged(cards, shown, 12, ({name, target}) => `${name} ${target ?? ''}`, drawComponent);
  show(chosen);
  return [
    heading(verdict, notes),
    html(
        'section', {id: 'verdicts'}, html('h2', {}, 'Checks ', aside(tally.join(', '))), verdicts.controls,
        html('div', {class: 'scroll'}, html('table', {class: 'verdicts'}, rows))),
    evidence,
    html(
        'section', {id: 'components'}, html('h2', {}, 'Components ', aside(grouped(shown.length))), processes.controls,
        cards),
  ];
};
