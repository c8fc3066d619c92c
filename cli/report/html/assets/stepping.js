// What the views of a run share: the window round the current step, and the controls that move it.

/**
 * @param {number} position
 * @param {number} most
 * @param {number} length
 * @returns {number[]} So many indices below `length`, round `position`.
 */
function around(position, most, length) {
  const count = Math.min(most, length);
  const first = Math.max(0, Math.min(position - (count >> 1), length - count));
  return Array.from({length: count}, (_, index) => first + index);
}

/**
 * @template {{step: number}} Change
 * @param {Change[]} changes In the order of their steps.
 * @param {number} step
 * @returns {Change|undefined} The last one that is no later than `step`.
 */
function latest(changes, step) {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = changes[middle].step <= step ? [middle + 1, high] : [low, middle];
  }
  return changes[low - 1];
}

class StepControls {
  /**
   * @param {Stepper} stepper
   * @param {number} last The highest position.
   * @param {Record<string, () => void>} moreKeys
   */
  constructor(stepper, last, moreKeys = {}) {
    this.stepper = stepper;
    this.moreKeys = moreKeys;
    this.status = html('output', {'aria-live': 'polite'});
    this.slider = html('input', {type: 'range', min: 0, max: last, 'aria-label': 'Step'});
    this.slider.addEventListener('input', () => stepper.go(Number(this.slider.value)));
  }

  /** @param {string} status */
  update(status) {
    this.slider.value = String(this.stepper.position);
    this.status.textContent = status;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {stepper} = this;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowRight: () => event.shiftKey ? stepper.go(stepper.position + 10) : stepper.forward(),
      ArrowLeft: () => stepper.go(stepper.position - (event.shiftKey ? 10 : 1)),
      Home: () => stepper.go(0),
      End: () => stepper.go(Infinity),
      ...this.moreKeys,
    };
    const isTyping = event.target instanceof HTMLInputElement && event.target !== this.slider;
    if (!(event.key in actions) || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /**
   * @param {string} keys
   * @returns {HTMLElement}
   */
  draw(keys) {
    const {stepper} = this;
    const back = button('←', () => stepper.go(stepper.position - 1), {'aria-label': 'Previous step'});
    const forward = button('→', () => stepper.forward(), {'aria-label': 'Next step'});
    const help = html('span', {class: 'faint keys'}, `Keys: ${keys}`);
    return html('div', {class: 'controls'}, back, forward, this.slider, this.status, help);
  }
}
