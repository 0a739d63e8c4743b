import { memo, useId } from "react";
import { navigate } from "../navigation.ts";
import { Offline, useIsReadyOffline } from "../offline/Offline.tsx";
import { fillScreen } from "../present/screen.ts";
import { Icon } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { LiveSettings } from "./LiveSettings.tsx";
import { Models } from "./Models.tsx";
import { MORE_MENU, type MorePage, turnTo, useMorePage } from "./more-page.ts";
import { Runs } from "./Runs.tsx";
import { live, useLive } from "./use-live.ts";

const PAGES = { Settings: LiveSettings, Model: Models, Runs, Offline };

function present(): void {
  navigate({ route: "present", position: undefined, t: undefined, cut: undefined });
  fillScreen();
}

interface EntryProps {
  name: string;
  about: string;
  /** Whether it turns to a page of the menu. */
  leadsOn?: boolean;
  onClick(): void;
}

function Entry({ name, about, leadsOn, onClick }: EntryProps) {
  const id = useId();
  return (
    <li>
      <button type="button" aria-label={name} aria-describedby={id} onClick={onClick}>
        <b>{name}</b> <small id={id}>{about}</small> {leadsOn && <Icon name="right" />}
      </button>
    </li>
  );
}

function Entries({ close }: { close(): void }) {
  const scoring = useLive((state) => state.scoring);
  const hasRun = useLive((state) => state.run !== undefined);
  const leadTo = (page: MorePage) => ({ leadsOn: true, onClick: () => turnTo(page) });
  const closeAnd = (act: () => void) => () => {
    close();
    act();
  };
  return (
    <>
      <ul className="entries">
        <Entry name="Settings" about="length, seed, system prompt, device" {...leadTo("Settings")} />
        <Entry name="Model" about="choose or measure one" {...leadTo("Model")} />
        <Entry name="Runs" about="kept in this browser" {...leadTo("Runs")} />
        <Entry
          name={useIsReadyOffline() ? "Offline ✓" : "Offline"}
          about="work with no network"
          {...leadTo("Offline")}
        />
      </ul>
      <ul className="entries">
        <Entry name="Present" about="in full screen, by clicker" onClick={closeAnd(present)} />
        <Entry
          name={scoring ? "Stop scoring" : "Score a text"}
          about={scoring ? "let the model write again" : "inspect one of your own"}
          onClick={closeAnd(() => live.configure({ scoring: !scoring }))}
        />
        {!scoring && (
          <Entry name="Step by step" about="generate only the first token" onClick={closeAnd(() => live.generate(1))} />
        )}
        {hasRun && <Entry name="Start over" about="back to the prepared prompts" onClick={closeAnd(live.closeRun)} />}
      </ul>
    </>
  );
}

const takeFocus = (button: HTMLElement | null) => button?.focus();

function Pages({ close }: { close(): void }) {
  const { page } = useMorePage();
  if (!page) return <Entries close={close} />;
  const Page = PAGES[page];
  return (
    <>
      <button
        ref={takeFocus}
        type="button"
        className="quiet back"
        onClick={({ currentTarget }) => {
          currentTarget.parentElement?.focus();
          turnTo();
        }}
      >
        <Icon name="left" /> Back
      </button>
      <Page close={close} />
    </>
  );
}

/** All of Live that a first run does not need. */
export const MoreMenu = memo(() => (
  <Menu label="More" id={MORE_MENU} className="tool more-menu" onOpen={turnTo}>
    {(close) => <Pages close={close} />}
  </Menu>
));
