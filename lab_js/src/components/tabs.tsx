interface Props<Name extends string> {
  label: string;
  tabs: Record<Name, string>;
  value: Name;
  /** The id of the element that shows the chosen tab. */
  panel: string;
  onChange: (name: Name) => void;
}

export function Tabs<Name extends string>({ label, tabs, value, panel, onChange }: Props<Name>) {
  const names = Object.keys(tabs) as Name[];
  function move(event: KeyboardEvent) {
    const at = names.indexOf(value);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    const name = next === undefined ? undefined : names.at(next);
    if (!name) return;
    event.preventDefault();
    onChange(name);
    document.getElementById(`${panel}-${name}`)?.focus();
  }
  return (
    <div class="bl-tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          id={`${panel}-${name}`}
          type="button"
          role="tab"
          aria-selected={name === value}
          aria-controls={panel}
          tabIndex={name === value ? 0 : -1}
          onClick={() => onChange(name)}
        >
          {tabs[name]}
        </button>
      ))}
    </div>
  );
}
