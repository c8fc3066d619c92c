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

  /** @type {(check: OsekCheck) => string} */
  const remarkOf = ({message, unreached}) => unreached ? 'no run reaches it' : message;

  /** @param {OsekCheck} check */
  const evidenceOf = (check) => {
    const timeline = check.steps && new Timeline(check.steps, section);
    const nodes = [
      html('p', {}, remarkOf(check)),
      ...timeline?.draw() ?? (check.file < 0 ? [] : [drawExcerpt(files[check.file], check.line, 'now')]),
      ...check.proof ? [html('pre', {}, check.proof)] : [],
    ];
    return {nodes, controls: timeline?.controls};
  };

  const tally = groups.map(({name, members}) => `${grouped(members.length)} ${name}`).join(', ');
  const trust = assumptions.length ? [`The verdicts rest on ${counted(assumptions.length, 'assumption')}, below.`] : [];
  const listed = html(
      'section', {id: 'assumptions'}, html('h2', {}, 'Assumptions'),
      html('ul', {}, ...assumptions.map((text) => html('li', {}, text))));
  listed.hidden = assumptions.length === 0;
  return [
    heading(section.verdict, [...section.notes, ...trust]),
    ...drawVerdicts(sorted, tally, remarkOf, evidenceOf),
    listed,
  ];
};
