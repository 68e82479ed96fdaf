import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

interface Props {
  onFile: (file: File) => void;
  children: ComponentChildren;
  /** Buttons to stand beside the file picker's. */
  actions: ComponentChildren;
}

export function DropZone({ onFile, children, actions }: Props) {
  const [over, setOver] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same by keyboard
    <div
      class={over ? "bl-drop bl-over" : "bl-drop"}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        const file = event.dataTransfer?.files[0];
        if (file) onFile(file);
      }}
    >
      {children}
      <div class="bl-row bl-drop-actions">
        <button type="button" class="bl-button" onClick={() => picker.current?.click()}>
          Choose a file
        </button>
        {actions}
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        aria-label="Log file"
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) onFile(file);
          // Otherwise choosing the same file again, after mending it, would go unnoticed.
          currentTarget.value = "";
        }}
      />
    </div>
  );
}
