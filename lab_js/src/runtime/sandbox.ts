/** Makes workers that cannot reach the network, because they run visitors' code beside visitors' logs. */

const POLICY = "default-src 'none'; worker-src data:; script-src data: 'unsafe-eval'";

// Only a module worker from a `data:` URL starts from file:// in every browser and suits Pyodide.
const BOOTSTRAP = `onmessage = ({ data }) =>
  new Function(new TextDecoder().decode(data) + ";exported.start()")()`;

let frame: HTMLIFrameElement | undefined;

/** A worker inherits the policy of the document that makes it, so an empty frame makes them all. */
function sealedFrame(): HTMLIFrameElement {
  const sealed = Object.assign(document.createElement("iframe"), { hidden: true });
  document.head.append(sealed);
  const policy = Object.assign(document.createElement("meta"), {
    httpEquiv: "Content-Security-Policy",
    content: POLICY,
  });
  (sealed.contentDocument as Document).head.append(policy);
  return sealed;
}

/** The worker's first message must be its own code. */
export function sealedWorker(): Worker {
  frame ??= sealedFrame();
  const { Worker } = frame.contentWindow as unknown as typeof globalThis;
  return new Worker(`data:text/javascript,${encodeURIComponent(BOOTSTRAP)}`, { type: "module" });
}
