// Drives the HTML export in headless Chromium: page.mjs TOOLS_FOLDER BROWSER PAGE
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [tools, executablePath, file] = process.argv.slice(2);
const puppeteer = createRequire(`${tools}/`)("puppeteer-core");
const address = pathToFileURL(file).href;
const browser = await puppeteer.launch({ executablePath, pipe: true, args: ["--no-sandbox"] });
try {
  const page = await browser.newPage();
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || trouble.push(request.url()));
  await page.setOfflineMode(true);
  const text = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent).join("\n"));
  const shows = (link) => page.waitForFunction((link) => document.querySelector("#detail h2").textContent === link, {}, link);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await page.goto(`${address}#garden.example.com/v1/Bed`);
  await shows("garden.example.com/v1/Bed");
  assert.match(await text("#detail"), /<b>markup<\/b>.*<\/script><img src=x/);
  assert.equal(await page.$("img, b"), null);
  assert.notEqual(await page.title(), "run");

  await press("ArrowDown", "ArrowRight");
  await shows("garden.example.com/v1/Bed.spec");
  assert.match(await text("#detail .field"), /sunstring.*"full", "half"\nlampinteger/);
  await press("j");
  await shows("garden.example.com/v1/Bed.spec.sun");
  assert.match(await text("#code .here"), /sun\?: pulumi.Input/);
  await press("o");
  assert.doesNotMatch(await text("#code .here"), /pulumi.Input/);
  await press("t");
  assert.ok(await page.$("#code[hidden]"));

  await press("/");
  await page.keyboard.type("grows in");
  await press("Enter");
  await shows("garden.example.com/v1/Bed.spec.rows[].plant");
  await page.reload();
  await shows("garden.example.com/v1/Bed.spec.rows[].plant");
  assert.match(await text('[aria-selected="true"]'), /plant/);
  await page.goto(`${address}#garden.example.com/v1/Bed.spec.rows`);
  await shows("garden.example.com/v1/Bed.spec.rows");
  assert.match(await text("#detail .field"), /What grows in the row/);
  await page.click("#detail .field .name");
  await shows("garden.example.com/v1/Bed.spec.rows[].plant");

  await page.goto(`${address}#v1/Tree.trunk`);
  await shows("v1/Tree.trunk");
  await press("Enter");
  await shows("type:core.v1.Branch");
  await page.goBack();
  await shows("v1/Tree.trunk");

  assert.deepEqual(trouble, []);
  console.log("the page passes: markup as text, keys, search, deep links, references, no requests");
} finally {
  await browser.close();
}
