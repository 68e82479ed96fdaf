/** Defines the custom elements that the Markdown pages use. Their attributes hold JSON. */

import { type ComponentChild, render } from "preact";
import { Lab } from "./lab/lab";
import { mendTheme } from "./theme";
import { QuirksWidget } from "./widgets/quirks-widget";
import { RaceWidget } from "./widgets/race-widget";
import { SweepWidget } from "./widgets/sweep-widget";
import "./styles/index.css";

interface Attributes {
  text: <Text extends string>(name: string) => Text | undefined;
  json: <Value>(name: string) => Value;
}

function define(tag: string, view: (attributes: Attributes, element: HTMLElement) => ComponentChild): void {
  class LabElement extends HTMLElement {
    connectedCallback(): void {
      const text = <Text extends string>(name: string) =>
        (this.getAttribute(name) ?? undefined) as Text | undefined;
      const json = (name: string) => JSON.parse(text(name) ?? "null") ?? undefined;
      const content = view({ text, json }, this);
      this.replaceChildren();
      this.classList.add("bl-root");
      this.dataset.labState = "idle";
      render(content, this);
    }

    disconnectedCallback(): void {
      render(null, this);
    }
  }
  customElements.define(tag, LabElement);
}

function defineAll(): void {
  define("bandit-widget", ({ text, json }) => (
    <RaceWidget
      experiment={json("experiment")}
      question={text("question")}
      switches={text("switches")}
      delayChoices={json("delay-choices")}
      chart={text<"reward" | "regret">("chart")}
      compact={text("compact") !== undefined}
    />
  ));
  define("bandit-sweep", ({ text, json }) => (
    <SweepWidget
      experiment={json("experiment")}
      axes={json("axes")}
      question={text("question")}
      chart={text<"reward" | "regret">("chart")}
    />
  ));
  define("bandit-quirks", (_, element) => (
    <QuirksWidget stored={JSON.parse(element.querySelector("script")?.textContent ?? "null") ?? undefined} />
  ));
  define("bandit-lab", ({ json }) => <Lab standard={json("experiment")} />);
}

// An element's children must have been parsed before it replaces them.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", defineAll);
else defineAll();
addEventListener("load", mendTheme);
