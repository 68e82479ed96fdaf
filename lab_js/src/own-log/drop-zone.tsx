import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { warmUp } from "../runtime";

interface Props {
  onFile: (file: File) => void;
  children: ComponentChildren;
  /** Buttons to stand beside the file picker's. */
  actions: ComponentChildren;
}

/** While `zone` is on show the whole page takes a file, or a near miss would make the browser open it. */
function useDrop(zone: RefObject<HTMLElement | null>, onFile: (file: File) => void): boolean {
  const [over, setOver] = useState(false);
  useLayoutEffect(() => {
    function handle(event: DragEvent) {
      if (!zone.current?.offsetParent || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      const file = event.dataTransfer.files[0];
      if (event.type === "drop" && file) onFile(file);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, [onFile]);
  return over;
}

export function DropZone({ onFile, children, actions }: Props) {
  const zone = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const over = useDrop(zone, onFile);
  function choose() {
    // Python loads while the visitor looks for the file.
    void warmUp();
    picker.current?.click();
  }
  return (
    <div ref={zone} class={over ? "bl-drop bl-over" : "bl-drop"}>
      {children}
      <div class="bl-row bl-drop-actions">
        <button type="button" class="bl-button" onClick={choose}>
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
