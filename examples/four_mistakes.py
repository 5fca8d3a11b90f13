"""Four common mistakes in one script. `sb3lint --diff examples/four_mistakes.py` mends them."""

import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv


def play_one_episode(model):
    env = gym.make("CartPole-v1")
    obs = env.reset()
    done = False
    while not done:
        action, _ = model.predict(obs)
        obs, reward, done, info = env.step(action)


def count_episodes(model, vec_env):
    episodes = 0
    obs = vec_env.reset()
    for _ in range(200):
        actions, _ = model.predict(obs)
        obs, rewards, dones, infos = vec_env.step(actions)
        episodes += dones.sum()
        if dones[0]:
            obs = vec_env.reset()
    return episodes


if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
    print("Training on", vec_env.envs[0].spec.id)
    model = PPO("MlpPolicy", vec_env, n_steps=64).learn(128)
    play_one_episode(model)
    print(count_episodes(model, vec_env), "episodes")
    vec_env.close()
