import type { ComponentChildren } from "preact";

export function Table({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="bl-scroll" aria-label={label} tabIndex={0}>
      <table class="bl-table">{children}</table>
    </section>
  );
}

/** The head of a table whose first column names the rows and whose others hold numbers. */
export function Head({ first, rest }: { first: string; rest: string[] }) {
  return (
    <thead>
      <tr>
        <th scope="col">{first}</th>
        {rest.map((heading) => (
          <th key={heading} scope="col" class="bl-num">
            {heading}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function Cells({ values }: { values: ComponentChildren[] }) {
  return [...values.entries()].map(([column, value]) => (
    <td key={column} class="bl-num">
      {value}
    </td>
  ));
}
