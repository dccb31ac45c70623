// Calls to the server.

export class Refusal extends Error {
  constructor(status, told) {
    super(told.error);
    Object.assign(this, told, { status });
  }
}

async function send(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, post).catch(() => {
    throw new Refusal(0, { error: "The server does not answer, so that was not done. Start “annoport review” again." });
  });
  if (response.ok) return response;
  const told = await response.json().catch(() => ({}));
  throw new Refusal(response.status, { error: "The server failed; its terminal says why.", ...told });
}

/** POST if there is a body, else GET. */
export async function call(path, body) {
  return (await send(path, body)).json();
}

export async function download(path, body) {
  const response = await send(path, body);
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
