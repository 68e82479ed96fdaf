/** The focus moves to the group, since the button goes with what it removes. */
export function Remove({ label, onRemove }: { label: string; onRemove: () => void }) {
  return (
    <button
      type="button"
      class="bl-button bl-quiet bl-remove"
      aria-label={`Remove ${label}`}
      title="Remove"
      onClick={(event) => {
        event.currentTarget.closest("fieldset")?.focus({ preventScroll: true });
        onRemove();
      }}
    >
      ✕
    </button>
  );
}
