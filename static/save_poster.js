// Runs "Save as a picture". The script that draws it is fetched only at the first tap.

// A browser has no share sheet over plain HTTP, and may refuse it if the drawing took too long.
async function share(file) {
  if (!navigator.canShare?.({ files: [file] })) return false;
  return navigator.share({ files: [file] }).then(() => true, ({ name }) => name === "AbortError");
}

function download(file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

let busy = false;
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-poster]");
  if (!button || busy) return;
  const failed = document.getElementById("poster-failed");
  busy = failed.hidden = true;
  try {
    const poster = JSON.parse(document.getElementById("poster").textContent);
    const { draw } = await import(button.dataset.poster);
    const file = new File([await draw(poster)], poster.file, { type: "image/png" });
    if (!(await share(file))) download(file);
  } catch {
    failed.hidden = false;
  } finally {
    busy = false;
  }
});
