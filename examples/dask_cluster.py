"""A match and an equity on a Dask cluster. Point the Client at a real one to use more machines."""

from distributed import Client, LocalCluster

from studeval import equity, sim

if __name__ == "__main__":
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        executor = client.get_executor()
        result = sim.match(["tight", "call"], hands=2000, seed=1, executor=executor)
        print(f"tight wins {result.players[0].mean:.2f} chips a hand")
        odds = equity(["As2s3d", "(KK)9c", "(LL)8h"], samples=10**7, seed=1, executor=executor)
        print(f"As2s3d has {odds.players[0].equity:.1%}")
