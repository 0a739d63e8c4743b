import { RunSummary } from "../live/Runs.tsx";
import type { Offer, OfferList } from "../live/use-offers.ts";
import { keepInSight } from "./screen.ts";

interface OfferListsProps {
  lists: OfferList[];
  /** The id of the offer that a clicker would take. */
  marked?: string;
  onTake(offer: Offer): void;
}

/** Ways to begin. */
export function OfferLists({ lists, marked, onTake }: OfferListsProps) {
  return (
    <div className="invitation">
      {lists.map(({ title, about, search, offers }) => (
        <section key={title}>
          <h2>{title}</h2>
          <p>{about}</p>
          {search && (
            <input
              type="search"
              aria-label="Search recordings"
              placeholder={search.placeholder}
              value={search.value}
              onChange={({ target }) => search.set(target.value)}
            />
          )}
          <ul className="choices">
            {offers.map((offer) => (
              <li key={offer.id} className={offer.kind === "more" ? "more" : undefined}>
                <button
                  type="button"
                  aria-current={offer.id === marked || undefined}
                  ref={offer.id === marked ? keepInSight : undefined}
                  onClick={() => onTake(offer)}
                >
                  <span dir="auto">{offer.label}</span>
                  {offer.saved && <RunSummary saved={offer.saved} />}
                </button>
              </li>
            ))}
            {offers.length === 0 && <li>None matches.</li>}
          </ul>
        </section>
      ))}
    </div>
  );
}
