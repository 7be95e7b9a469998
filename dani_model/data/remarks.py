"""The notes on a corpus. A model file stores each by its name, so reword them freely, and rename none."""

from enum import Enum

from dani_model.messages import Note


class Remark(Enum):
    # How a file was read
    WINDOWS_1252 = Note("It was read as Windows-1252. If its accents look wrong, try mac-roman.", remedy="encoding")
    AS_PROSE = Note("It was read as prose, sentence by sentence. You can name another format.", remedy="format")
    AS_LINES = Note("It was read as text, one item a line. You can name another format.", remedy="format")
    FROM_ZIP = Note("Of the files in the zip, these were read: {names}.")
    ONE_SHEET = Note("Only sheet “{sheet}” was read. You can choose another: {names}.", remedy="sheet")
    LISTS_JOINED = Note("These lists were read as one: {names}. You can choose one.", remedy="sheet")
    ONE_LANGUAGE = Note(
        "Only the messages in “{language}” were read. You can choose among: {languages}.", remedy="language"
    )
    ONLY_TABLES = Note("Its tables were read, and the text around them was not.")
    NO_HEADER = Note(
        "No header was found, so the first row is an exchange. If it is a header, name its columns.", remedy="columns"
    )
    HEADER = Note("This was taken for the header: {names}.")
    UNUSED_COLUMNS = Note("These columns were not used: {columns}.")
    LOOSE_SEPARATOR = Note("A separator without quotes was kept as text ({places}).")
    LOOSE_QUOTE = Note("A quote that encloses no cell was kept as text ({places}).")
    GUTENBERG = Note("Project Gutenberg's header and licence were left out.")
    SUBTITLES = Note("The subtitles' numbers and times were left out.")
    PRIVATE = Note("A saved model holds these messages, and whoever gets it can read them.")
    REPLIER = Note("The replies are those of {name}. You can choose among: {names}.", remedy="answer_column")

    # Why the classic network was passed over
    REPEATED_PHRASE = Note(
        "Using the transformer: the answer to “{question}” repeats a long phrase, where the classic network would lose "
        "its place."
    )
    SAME_WORDS = Note(
        "Using the transformer: to the classic network, which ignores word order, “{question}” is the same as another "
        "question."
    )

    # Text
    LAST_TENTH = Note("The last tenth of the text is held out for validation.")
    BY_LETTERS = Note("Its items are short, so they are read letter by letter.", remedy="tokens")
    BEYOND_CONTEXT = Note("{count} exchanges are longer than the model's context of {limit} tokens.")

    # What was skipped, where and why
    SKIPPED = Note("Skipped {count} ({places}). {reason}")
    LINE = Note("line {number}")
    LINES = Note("lines {numbers}")
    ROW = Note("row {number}")
    ROWS = Note("rows {numbers}")
    ITEM = Note("item {number}")
    ITEMS = Note("items {numbers}")
    NO_QUESTION = Note("There is no question.")
    NO_REPLY = Note("There is no reply.")
    TOO_LONG = Note("An exchange may have at most {words} words and {characters} characters.")
    FILTERED = Note("The exchange has more than {words} words.", remedy="max_words")
    ABOVE_HEADER = Note("What stands above the header is taken for a title.")
    REPEATED_HEADER = Note("The header is repeated.")
    TOO_MANY_CELLS = Note("There are more cells than columns. Put quotes around any text that holds the separator.")
    HIDDEN = Note("The row is hidden. Show it to have it read.")
    NOT_AN_EXCHANGE = Note("The record has no keys for both a question and a reply.")
    LATER_REPLY = Note("Of a list of replies, only the first is read.")
    NO_RIGHT_OPTION = Note("No option is marked as right, or the answer is none of them.", remedy="answer_column")
    OUTSIDE = Note("The text belongs to no question.")
    NO_WORDS = Note("The question is true-or-false or open, so it has no reply in words.")
    UNKNOWN_ROLE = Note("The turn's role is neither user nor assistant.")
    NO_TURNS = Note("The chat has no text from the user or the assistant.")
    TOOLS = Note("Tools, their calls and their results are not learnt.")
    UNWEIGHTED = Note("A reply with weight 0 is not learnt.")
    REJECTED = Note("A rejected reply is not learnt.")
    NO_PREFERENCE = Note("A preference needs a prompt, a chosen reply and a rejected one.")
    NO_DIFFERENCE = Note("The chosen and the rejected reply are the same, so there is nothing to prefer.")
    NOT_SAID = Note("It is a notice, an attachment or a deleted message.")
    ABANDONED = Note("The message was edited or regenerated, and the last version is read.")
    NOT_A_MESSAGE = Note("The record is not an OpenAssistant message.")
    WITHDRAWN = Note("The message was deleted, or rejected in review.")
    OTHER_LANGUAGE = Note("The message is in another language.")
    OUTRANKED = Note("Another reply to the same question ranks higher.")

    # Several files
    IN_FILE = Note("{file}: {note}")
    PASSED_OVER = Note("{file} was passed over. {problem}")
    NOT_PAIRS = Note("It is plain text, and the other files hold questions and answers.")

    # What is held out, and what the network cannot take
    NOTHING_HELD_OUT = Note("Nothing is held out for validation: the file has no examples to spare.")
    PHRASINGS_HELD_OUT = Note("{count} phrasings are held out for validation; all their replies are still trained on.")
    EXAMPLES_HELD_OUT = Note("{count} examples, picked at random, are held out for validation.")
    RARE_TOKENS = Note(
        "{count} rare tokens, such as {examples}, count as unknown, since the vocabulary is limited to {limit}.",
        remedy="vocabulary",
    )
    QUESTIONS_CUT = Note("{count} questions are cut to fit the context of {limit} tokens.", remedy="context")

    def __call__(self, **details: object) -> Note:
        return Note(self.value.template, **self.value.details | details)
