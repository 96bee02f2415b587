export const byId = (id) => document.getElementById(id);

export const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

/** Strings among the children become text nodes: no page ever parses a document as HTML. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

/** Call the server, asking for its token if it wants one. Throws an error that a user can read. */
export async function call(path, body) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    }).catch(() => {
      throw new Error("The server does not answer. Check that it is running, then try again.");
    });
    if (response.ok) return response.json();
    if (response.status !== 401) {
      const { detail } = await response.json().catch(() => ({}));
      throw new Error(detail ?? `The server failed with status ${response.status}.`);
    }
    sessionStorage.setItem("token", await askForToken(token !== null));
  }
}

function askForToken(wasWrong) {
  const field = element("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", ariaLabel: "Token" });
  const form = element(
    "form",
    { method: "dialog" },
    element("h2", {}, wasWrong ? "That token is not right" : "This server needs its token"),
    element("div", { className: "row" }, field, element("button", { className: "primary" }, "Continue")),
  );
  const dialog = document.body.appendChild(element("dialog", { className: "token" }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(field.value.trim());
    };
  });
}

/** Run an action, and show its failure on the page. */
export async function attempt(action) {
  try {
    await action();
    byId("error").textContent = "";
  } catch (error) {
    byId("error").textContent = error.message;
  }
}
