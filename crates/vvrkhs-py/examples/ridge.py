"""A task with a gap borrows its shape from a related one."""

import matplotlib.pyplot as plt
import numpy as np

from vvrkhs import MultiTaskRidge

random = np.random.default_rng(0)
x = random.uniform(0, 10, 120)
Y = np.column_stack([np.sin(2 * x), 3.5 - 0.7 * np.sin(2 * x)]) + random.normal(0, 0.1, (120, 2))
Y[(x > 3) & (x < 8), 1] = np.nan

model = MultiTaskRidge().fit(x[:, None], Y)

grid = np.linspace(0, 10, 300)
means, deviations = model.predict(grid[:, None]), model.predict_std(grid[:, None])
for task, name in enumerate(["seen everywhere", "unseen from 3 to 8"]):
    mean, deviation = means[:, task], deviations[:, task]
    plt.scatter(x, Y[:, task], s=8, color=f"C{task}")
    plt.plot(grid, mean, color=f"C{task}", label=name)
    plt.fill_between(grid, mean - 2 * deviation, mean + 2 * deviation, color=f"C{task}", alpha=0.2)
plt.title(f"Two tasks, with a learned correlation of {model.task_correlations_[0, 1]:.2f}")
plt.xlabel("x")
plt.ylabel("y ± 2 standard deviations")
plt.legend(loc="center", ncols=2)
plt.show()
