// biome-ignore-all lint/performance/useDomNodeTextContent: only what is rendered counts.
// Evaluated in the app's page. Its value is what the driver can ask there.
(() => {
  const squeezed = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
  const plain = (text) =>
    squeezed(text)
      .toLowerCase()
      .replace(/ ?[:*]+$/, '');

  /** Those inside open shadow roots too. */
  const elementsIn = (root) =>
    [...root.querySelectorAll('*')].flatMap((each) => [
      each,
      ...(each.shadowRoot ? elementsIn(each.shadowRoot) : []),
    ]);

  const isShown = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  };

  const FIELDS = 'input:not([type=submit],[type=button]),textarea,select,[contenteditable]';
  const CONTROLS = `button,a,summary,label,input,[role],[onclick],[tabindex]`;
  const PICTURES = 'img,svg,canvas,video,audio,iframe,embed,object,input,button,select,textarea';
  /** A page of shapes alone has several. One that failed to render has at most its wrappers. */
  const LEAST_SHAPES = 3;

  function text() {
    const inShadows = elementsIn(document)
      .flatMap(({ shadowRoot }) => [...(shadowRoot?.children ?? [])])
      .filter(isShown);
    const texts = [document.body, ...inShadows].map((each) => each?.innerText ?? '');
    return texts
      .join('\n')
      .replace(/\s*\n\s*/g, '\n')
      .trim();
  }

  function isPainted(element) {
    const { backgroundColor, backgroundImage, borderTopWidth } = getComputedStyle(element);
    return backgroundImage !== 'none' || backgroundColor !== 'rgba(0, 0, 0, 0)' || borderTopWidth !== '0px';
  }

  function isBlank() {
    if (text()) return false;
    const shown = elementsIn(document.body ?? document).filter(isShown);
    return !shown.some((each) => each.matches(PICTURES)) && shown.filter(isPainted).length < LEAST_SHAPES;
  }

  function emptyMount() {
    const mount = document.querySelector('#root,#app,#__next,#__nuxt');
    return mount && !mount.shadowRoot && !mount.firstElementChild && !squeezed(mount.textContent)
      ? `#${mount.id}`
      : undefined;
  }

  function overlay() {
    const vite = document.querySelector('vite-error-overlay')?.shadowRoot;
    const parts = vite
      ? ['.message-body', '.file', '.frame'].map((part) => vite.querySelector(part)?.textContent)
      : [
          document.querySelector('nextjs-portal')?.shadowRoot?.querySelector('[data-nextjs-dialog]')
            ?.innerText,
          document.querySelector('#webpack-dev-server-client-overlay')?.contentDocument?.body?.innerText,
        ];
    return parts.filter(Boolean).join('\n').trim() || undefined;
  }

  const namesOf = (element) =>
    [
      ...[...(element.labels ?? [])].map((label) => label.innerText),
      ...['aria-label', 'placeholder', 'title', 'alt', 'name', 'id', 'data-testid'].map((name) =>
        element.getAttribute(name),
      ),
      element.matches(FIELDS)
        ? element.previousElementSibling?.innerText
        : element.innerText || element.value,
    ]
      .filter((name) => typeof name === 'string')
      .map(plain);

  function selected(selector) {
    try {
      return [...document.querySelectorAll(selector)];
    } catch {
      return [];
    }
  }

  /** A whole name counts before a selector, and that before a part of a name. */
  function find(target, isField) {
    const wanted = plain(target);
    const all = elementsIn(document).filter(isShown);
    const usual = all.filter((each) => each.matches(isField ? FIELDS : CONTROLS));
    const isNamed = (each) => namesOf(each).includes(wanted);
    const holdsName = (each) => namesOf(each).some((name) => name.includes(wanted));
    const innermost = (found) =>
      found.find((each) => !found.some((other) => other !== each && each.contains(other)));
    return (
      // A search box and its button often have one name.
      usual.find((each) => isNamed(each) && !each.matches(`${FIELDS},label`)) ??
      usual.find(isNamed) ??
      selected(target).find((each) => isShown(each) && (!isField || each.matches(FIELDS))) ??
      (isField ? undefined : innermost(all.filter((each) => plain(each.innerText) === wanted))) ??
      innermost(usual.filter(holdsName))
    );
  }

  /** As typing would, for frameworks that watch the native setter. Gives the reason if it cannot. */
  function fill(element, value) {
    if (element.disabled || element.readOnly) return 'it is disabled';
    element.focus();
    if (element.matches('[type=checkbox],[type=radio]')) {
      if (element.checked === /^(false|off|no|0|)$/i.test(value)) element.click();
      return undefined;
    }
    const options = [...(element.options ?? [])];
    const option = options.find((each) => [each.value, each.text].map(plain).includes(plain(value)));
    if (element.options && !option) return `its options are ${options.map((each) => each.text).join(', ')}`;
    if (element.isContentEditable) element.textContent = value;
    else Reflect.set(Object.getPrototypeOf(element), 'value', option?.value ?? value, element);
    for (const type of ['input', 'keyup', 'change'])
      element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return undefined;
  }

  return {
    find,
    fill,
    look: () => ({
      text: text(),
      results: [...document.querySelectorAll('input:read-only:not([type=password]),textarea:read-only')]
        .filter(isShown)
        .map(({ value }) => value),
      isBlank: isBlank(),
      emptyMount: emptyMount(),
      overlay: overlay(),
      links: [...document.querySelectorAll('a[href]:not([download],[data-method],[onclick])')].map(
        ({ href }) => String(href),
      ),
    }),
  };
})();
