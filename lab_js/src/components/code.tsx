export function Code({ label, text }: { label: string; text: string }) {
  return (
    <textarea
      class="bl-code"
      aria-label={label}
      readOnly
      rows={Math.min(text.split("\n").length + 1, 22)}
      value={text}
    />
  );
}
