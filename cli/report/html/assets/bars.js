// Bar charts that compare a few alternatives with the first, as `savings` does.

views.bars = ({verdict, notes, names, charts}) => {
  const figures = charts.map(({title, values}) => {
    const largest = Math.max(...values) || 1;
    const rows = values.map((value, index) => {
      const bar = html('div', {class: index === 0 ? 'bar base' : 'bar', style: `width: ${100 * value / largest}%`});
      const change = Math.round(1000 * (value / values[0] - 1)) / 10;
      const saving = index === 0 || !values[0] ? '' : `${change > 0 ? '+' : '−'}${Math.abs(change)}%`;
      return html(
          'tr', {}, html('th', {scope: 'row'}, names[index]), html('td', {class: 'track'}, bar),
          html('td', {}, grouped(value)), html('td', {class: 'faint'}, saving));
    });
    return html('figure', {}, html('figcaption', {}, html('b', {}, title)), html('table', {class: 'bars'}, ...rows));
  });
  return [heading(verdict, notes), html('section', {}, ...figures)];
};
