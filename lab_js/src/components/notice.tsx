import type { ComponentChildren } from "preact";

interface Props {
  tone: "info" | "warning" | "error";
  children: ComponentChildren;
}

export function Notice({ tone, children }: Props) {
  return (
    <div class="bl-notice" data-tone={tone} role={tone === "error" ? "alert" : undefined}>
      {children}
    </div>
  );
}

export function Warnings({ items }: { items: string[] }) {
  if (items.length === 0) return null;
  return (
    <Notice tone="warning">
      {items.map((item) => (
        <p key={item}>{item}</p>
      ))}
    </Notice>
  );
}
