// Finding one's way in a long log: groups, search, filters and pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { presets } from "../../dist/index.js";
import { openLog, requestsBox, valveField } from "./browser.js";
import { button, eventually, rows, seeOutcomes, seeText, visitWith } from "./setup.js";

const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

const repeated = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const subjects = (page) => rows(page).locator(".subject").allTextContents();

test("refusals are grouped by program and cause, the commonest first, and each is a filter", async (t) => {
  const log = [
    repeated(3, (at) => `cat a${at}/.env`),
    repeated(30, (at) => `git status && git push origin b${at}`),
    repeated(2, (at) => `cat secret/${at}`),
    repeated(7, (at) => `git reset --hard c${at}`),
  ];
  const page = await visitWith(t, log.join("\n"), {
    ...presets["read-only"],
    PERMISSIONS_DENY_PATHS: "secret/",
  });
  const groups = page.getByRole("group", { name: "Refusals by program and cause" }).getByRole("button");
  await eventually(() => groups.locator("b").allTextContents(), ["30", "7", "3", "2"]);
  const texts = await groups.allTextContents();
  const expected = [
    /git push is not allowed/,
    /git reset is not allowed/,
    /cat touches a credential/,
    /cat is denied by DENY_PATHS/,
  ];
  expected.forEach((pattern, at) => assert.match(texts[at], pattern));
  await groups.last().click();
  await eventually(() => subjects(page), ["cat secret/0", "cat secret/1"]);
});

test("search finds whole words, and the totals count what it finds", async (t) => {
  const page = await visitWith(
    t,
    "rm a\nls; /bin/RM b\necho rm\nterraform fmt\nrmdir c\ndocker run --rm d\ncat a.env",
  );
  await page.getByLabel("Search").fill("rm");
  await eventually(() => subjects(page), ["rm a", "ls; /bin/RM b", "echo rm"]);
  for (const total of ["3 requests", "1 allowed", "2 denied"]) await button(page, total).waitFor();
  await page.getByLabel("Search").fill(".env");
  await eventually(() => subjects(page), ["cat a.env"]);
  await page.getByLabel("Search").fill("(");
  await seeText(page, "Nothing matches");
});

test("a filter and a search end with the requests that they were for", async (t) => {
  const page = await visitWith(t, "");
  for (const replace of [() => button(page, "Clear").click(), () => openLog(page, "pwd")]) {
    await requestsBox(page).fill("make");
    await button(page, "1 denied").click();
    await page.getByLabel("Search").fill("make");
    await replace();
    await requestsBox(page).fill("ls");
    await seeOutcomes(page, ["allow"]);
  }
});

test("the pager comes before the rows for a keyboard, and Next shows the top of the page on a phone", async (t) => {
  const page = await visitWith(t, "", presets.safe, PHONE);
  await openLog(
    page,
    repeated(600, (at) => `make ${at}`),
  );
  await button(page, "Suggest").focus();
  for (let press = 0; press < 9; press++) await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Next");
  await rows(page).last().scrollIntoViewIfNeeded();
  await button(page, "Next").click();
  await seeText(rows(page).first(), "make 50");
  const [pager, first] = [
    await page.getByLabel("Pages").boundingBox(),
    await rows(page).first().boundingBox(),
  ];
  assert.ok(first.y >= pager.y + pager.height - 1 && first.y < 300, `${first.y}`);
});

test("nothing overflows or is cut off at 375 px, and the theme follows the system until it is switched", async (t) => {
  const page = await visitWith(t, `ls; make ${"target-with-a-long-name ".repeat(8)}`, presets.safe, PHONE);
  const isCut = (fix) => [fix, ...fix.children].some((one) => one.scrollHeight > one.clientHeight + 1);
  assert.equal(await rows(page).locator(".fix").evaluate(isCut), false);
  await requestsBox(page).fill(`ls; ${"x".repeat(300)}`);
  await valveField(page, "SHELL_DENY_PATTERN").fill(`(${"y".repeat(300)}`);
  await seeText(page, "1 problem");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 60);
  assert.ok(await isDark());
  await button(page, "Switch theme").click();
  await page.reload();
  await eventually(isDark, false);
});
