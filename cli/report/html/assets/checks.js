// The report of `check`: verdicts, the evidence for the chosen one, and the components.

views.checks = ({verdict, notes, checks, components, gallery}) => {
  const urgency = ['violated', 'unknown', 'holds'];
  /** @type {(check: Check) => number} */
  const rank = (check) => 2 * urgency.indexOf(check.verdict) + (check.run || check.proof ? 0 : 1);
  const sorted = [...checks].sort((a, b) => rank(a) - rank(b));

  /** @param {Check} check */
  const evidenceOf = (check) => {
    const {place, run, proof} = check;
    const player = run && new Player(run, components);
    const source = place ? [html('pre', {}, aside(`${place.file}:${place.line}  `), place.text)] : [];
    const lead = check.verdict === 'unknown' || check.remark.includes(' ') ? '' : 'decided by the engine ';
    const body = player?.draw() ?? (proof ? drawProof(proof, components) : [html('p', {}, lead, check.remark)]);
    return {nodes: [...source, ...body], controls: player?.controls};
  };

  /** @type {(component: Component) => HTMLElement} */
  const drawComponent = ({name, kind, automaton, target}) => {
    const about = aside(`${kind}${target ? ` of ${target}` : ''}, ${sizeOf(page.automata[automaton])}`);
    const caption = html('figcaption', {}, html('b', {}, name), ' ', about);
    return html('figure', {}, caption, ...drawWithAlphabet(page.automata[automaton]));
  };

  const tally = urgency.map((name) => ({name, count: checks.filter((check) => check.verdict === name).length}))
                    .filter(({count}) => count > 0)
                    .map(({name, count}) => `${grouped(count)} ${name === 'holds' && count > 1 ? 'hold' : name}`);
  const cards = html('div', {class: 'cards'});
  const shown = gallery.map((index) => components[index]);
  const processes = paged(cards, shown, 12, ({name, target}) => `${name} ${target ?? ''}`, drawComponent);
  return [
    heading(verdict, notes),
    ...drawVerdicts(sorted, tally.join(', '), (check) => check.run?.headline ?? check.remark, evidenceOf),
    html(
        'section', {id: 'components'}, html('h2', {}, 'Components ', aside(grouped(shown.length))), processes.controls,
        cards),
  ];
};
