import type { ComponentChildren } from "preact";

export function Table({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="bl-scroll" aria-label={label} tabIndex={0}>
      <table class="bl-table">{children}</table>
    </section>
  );
}
