// The report of `osek`: verdicts, the evidence for the chosen one, and what they all take on trust.

views.osek = (section) => {
  const {checks, assumptions, files} = section;
  const groups = [
    {name: 'violated', members: checks.filter(({verdict}) => verdict === 'violated')},
    {name: 'unknown', members: checks.filter(({verdict}) => verdict === 'unknown')},
    {name: 'never reached', members: checks.filter(({unreached}) => unreached)},
    {name: 'proved', members: checks.filter(({verdict, unreached}) => verdict === 'holds' && !unreached)},
  ].filter(({members}) => members.length > 0);
  const sorted = groups.flatMap(({members}) => members);
  const evidence = html('section', {id: 'evidence'});
  const rows = html('tbody');
  let chosen = sorted[0];
  /** @type {Timeline|undefined} */
  let timeline;
  document.addEventListener('keydown', (event) => timeline?.press(event));

  /** @type {(check: OsekCheck) => string} */
  const remarkOf = ({message, unreached}) => unreached ? 'no run reaches it' : message;

  /** @param {OsekCheck} check */
  const choose = (check) => {
    chosen = check;
    timeline = check.steps && new Timeline(check.steps, section);
    const omitted = check.omitted ? '. Its evidence is left out, to keep this page small.' : '';
    evidence.replaceChildren(
        html('h2', {}, `${check.kind} ${check.name} `, badge(check.verdict)), html('p', {}, remarkOf(check), omitted),
        ...timeline?.draw() ?? (check.file < 0 ? [] : [drawExcerpt(files[check.file], check.line, 'now')]),
        ...check.proof ? [html('pre', {}, check.proof)] : []);
  };

  /** @type {(check: OsekCheck) => HTMLElement} */
  const drawRow = (check) => {
    const cells = [badge(check.verdict), check.kind, html('button', {type: 'button', class: 'link'}, check.name)];
    const row = html(
        'tr', {class: check === chosen ? 'now' : ''}, ...cells.map((cell) => html('td', {}, cell)),
        html('td', {class: 'faint'}, remarkOf(check)));
    row.addEventListener('click', () => {
      rows.querySelector('.now')?.classList.remove('now');
      row.classList.add('now');
      choose(check);
    });
    return row;
  };

  const pages = paged(rows, sorted, 6, (check) => `${check.verdict} ${check.kind} ${check.name}`, drawRow);
  const tally = groups.map(({name, members}) => `${grouped(members.length)} ${name}`).join(', ');
  const trust = assumptions.length ? [`The verdicts rest on ${counted(assumptions.length, 'assumption')}, below.`] : [];
  const listed = html(
      'section', {id: 'assumptions'}, html('h2', {}, 'Assumptions'),
      html('ul', {}, ...assumptions.map((text) => html('li', {}, text))));
  listed.hidden = assumptions.length === 0;
  choose(chosen);
  return [
    heading(section.verdict, [...section.notes, ...trust]),
    html(
        'section', {id: 'verdicts'}, html('h2', {}, 'Checks ', aside(tally)), pages.controls,
        html('div', {class: 'scroll'}, html('table', {class: 'verdicts'}, rows))),
    evidence,
    listed,
  ];
};
