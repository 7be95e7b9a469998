"""Twenty exchanges taught in a row on the bundled corpus: python -m tests.benchmarks.teaching"""

import statistics
import time

from dani_model import train
from dani_model.evaluation.scores import evaluate

# Model-written, and not used to choose how teaching works: new facts, new words, and corrections of the corpus.
EXCHANGES = [
    ("¿Cuál es la capital de Noruega?", "La capital de Noruega es Oslo."),
    ("¿Qué sonido hace el búho?", "El búho ulula por la noche."),
    ("¿Cuándo es el examen de química?", "El jueves 14, a las 9:30, en el aula grande."),
    ("¿De qué color es la berenjena?", "La berenjena es morada."),
    ("¿Qué come el panda?", "El panda come bambú."),
    ("¿Qué sonido hace el gato?", "El gato ronronea y maúlla."),
    ("¿Cuál es la contraseña del wifi?", "Pídela en secretaría."),
    ("¿Cuántas patas tiene un cangrejo?", "El cangrejo tiene diez patas."),
    ("¿Qué es un algoritmo?", "Una receta de pasos precisos para resolver un problema."),
    ("¿Cuál es el río más largo de España?", "El Tajo es el más largo de la península."),
    ("hola", "¡Saludos, terrícola!"),
    ("¿Cuál es la capital de Egipto?", "La capital de Egipto es El Cairo."),
    ("¿Cuánto cuesta la excursión?", "Cuesta 12,50 € por persona."),
    ("¿Qué lleva el gazpacho?", "Tomate, pepino, pimiento, ajo y aceite."),
    ("¿Dónde está la biblioteca?", "En la segunda planta, junto al laboratorio."),
    ("¿Cuántos lados tiene un hexágono?", "Un hexágono tiene seis lados."),
    ("¿Qué es un eclipse?", "Un astro tapa la luz de otro."),
    ("¿Cómo te llamas?", "En esta clase me llaman Chispa."),
    ("¿Qué instrumento tiene ochenta y ocho teclas?", "El piano."),
    ("¿Cuál es la capital de Canadá?", "La capital de Canadá es Ottawa."),
]


def main():
    print("| Network | Seconds each: median, worst | Right at once | Right after all | Test before | Test after |")
    print("|---|---|---|---|---|---|")
    for network in ("classic", "transformer", "gpt"):
        model, seconds, at_once = train(model=network), [], 0
        test = model.run.snapshot.corpus.test
        before = evaluate(model.run.snapshot, test).exact_reply
        for question, answer in EXCHANGES:
            began = time.perf_counter()
            model.teach(question, answer)
            seconds.append(time.perf_counter() - began)
            at_once += model.ask(question).text == answer
        right = sum(model.ask(question).text == answer for question, answer in EXCHANGES)
        after = evaluate(model.run.snapshot, test).exact_reply
        timing = f"{statistics.median(seconds):.2f}, {max(seconds):.2f}"
        print(f"| {network} | {timing} | {at_once}/20 | {right}/20 | {before:.1%} | {after:.1%} |", flush=True)


if __name__ == "__main__":
    main()
